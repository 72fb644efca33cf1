"""Words of other languages for a loss or a change, which the model may take for names."""

import re
import unicodedata

# Each language has its verbs' stems with their endings, then other words. Accents are left out.
_FRENCH = r"""
    (?:annul|rejet|rembours|retourn|impay|extourn|contrepass|revoqu|echou|supprim|bloqu|resili
    |deced|reechelonn|clotur)(?:ee?s?|er|ation|ement)|terminee?|volee?
    |rejet|perdu|suspendue?|litige|echec|doublon|faux\ (?:billet|cheque)
"""
_SPANISH_AND_PORTUGUESE = r"""
    (?:anul|cancel|rechaz|reembols|deneg|declin|rebot|impag|duplic|revers|e[sx]torn|recus|rejeit
    |sust|rob|roub|aplaz|condon|refinanci|renegoci|encerr|termin|extravi)(?:ad[oa]s?|acion|acao|ou)
    |(?:devolv|revert|rescind|fall|fall?ec|suspend|perd|restitu)(?:id[oa]s?|i[ou]|eu)
    |devuelt[oa]s?|devoluc(?:ion|ao)|e[sx]torno|rechazo|reembolso|impago|voltou|falhou
    |^baja$|de\ baja
"""
_ITALIAN = r"""
    (?:annull|storn|rifiut|rimbors|impag|protest|revoc|cancell|contest|blocc|rinegozi)at[oaie]
    |(?:respint|insolut|scopert|fallit|restituit|sospes|disdett|decedut)[oa]|annullo|storno|recesso
"""
_GERMAN_AND_DUTCH = r"""
    (?:zu)?rue?ck(?:ge|er|buch|last|gab|zahl|lauf|scheck)\w*|zurue?ck|(?:ge)?storn[ie]er\w*|doppelt
    |(?:ge)?annull?[ie]er\w*|gekue?ndigt|gestundet|geplatzt|erstattet|abgelehnt|widerrufen|erlassen
    |terug(?:ge\w+|b\w+)?|geweigerd|afgewezen|mislukt|opgezegd|stopgezet|beeindigd|uitstel
"""
# What is denied or lacking, as in "no llegó" and "sin saldo".
_DENIALS = r"""
    (?:sin|sem|sans|senza)\ (?:saldo|f[ou]nd[oi]?s?|provision|copertura)|nicht|niet|geen|keine?|nao
    |(?:no|non|pas|nunca|jamais|mai)\ (?:se\ )?
    (?:(?:pag|lleg|cobr|recib|ricev|arriv)(?:o|[aiu][dt][oa])|paye|recue?|encaissee?)
"""
_LANGUAGES = (_FRENCH, _SPANISH_AND_PORTUGUESE, _ITALIAN, _GERMAN_AND_DUTCH, _DENIALS)
_EVENT = re.compile(rf"\b(?:{'|'.join(_LANGUAGES)})\b", re.VERBOSE)
_ACCENT = re.compile("[\u0300-\u036f]")


def tells_an_event(wording: str) -> bool:
    """Whether text in lower case has such a word."""
    return bool(_EVENT.search(_ACCENT.sub("", unicodedata.normalize("NFD", wording))))
