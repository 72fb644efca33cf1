"""The words that the keyword reader looks for, in text that is already in lower case."""

import re


def _any(alternatives: str) -> re.Pattern[str]:
    """A pattern for any of these whole words, split by "|". A star stands for any ending."""
    pattern = re.sub(r"\n\s*", "", alternatives).replace("*", r"\w*")
    return re.compile(rf"\b(?:{pattern})(?!\w)")


HARMLESS = _any(r"""
    returned (?:our|my|the|his|her) (?:phone )?call|(?:call|ring|rang|phon)* (?:\w+ )?back
    |bank holiday|back office|no (?:other )?(?:issues?|problems?|queries|concerns?)|no\. ?\d+
    |(?:in|for|on|\d\w{0,2}) may|may \d+
""")

# What qualifies any statement.
DENIAL = _any(r"""
    no|not|never|nothing|none|neither|nor|nobody|without|cannot|false|\w+n't|nah|nil
    |(?:did|was|is|has|have|had|does|do|were|would|could|wo|ca)nt
""")
HEDGE = _any(r"""
    if|unless|whether|might|may|maybe|could|would|will|shall|possibl*|perhaps|probabl*|suspect*
    |think*|thought|believ*|reckon*|says?|said|claim*|alleg*|ask*|request*|want*|threat*|fear*
    |worr*|pending|await*|waiting|investigat*|quer(?:y|ied)|propos*|offer*|quot*|consider*|promis*
    |expect*|risk|unclear|unknown|unsure|unconfirmed|subject to|provided|recommend*|suggest*|draft
    |hop(?:e|es|ing)|to be|needs?|enquir*|inquir*|discuss*|eligible|due|once|until|seems?|apparently
""")
TURN = _any(r"""
    but|however|though|although|then|later|since|after*|instead|despite|yet|now|again|error|mistak*
    |wrongly|refused|declined|denied|rejected|withdr*|expired|lapsed|cancel*|undone|won|overturn*
    |failed|reversed|retr(?:y|ied)|re-?present*|resubmit*|nearly|almost|avoided|fees?|rescind*
""")
BECAUSE = _any("because|as it|since|though|although|despite")
ELSEWHERE = _any(r"""
    another|other|earlier|previous*|prior|last|first|original*|old|attempt*|replac*|second|twin
    |(?:sister|brother|wife|husband|son|daughter|mother|father|neighbou?r|partner)*|separate
    |jan(?:uary)?s?|feb(?:ruary)?s?|march|aprils?|may's|junes?|julys?|augusts?|septembers?
    |octobers?|novembers?|decembers?|letter|mail|e-?mail|goods|parcel|form|keys?|covers?|makes? up
""")

# Whether money stayed.
LOST = _any(r"""
    bounced|returned(?: unpaid)?|unpaid|dishono(?:u)?red|reversed|recalled|charged? ?-?back|nsf
    |refunded|insufficient funds|refer to (?:drawer|maker)|(?:payment )?stopped|stop payment|failed
    |rejected|declined|voided|counterfeit|(?:came|sent|went|clawed|pulled|taken) back|r[0-2]\d
    |(?:did not|didn't|never) (?:clear|settle|arrive)*|(?:posted|keyed|entered) twice
    |duplicate (?:posting|entry|of)|(?:posted|applied) to the wrong (?:plan|account)
""")
TROUBLE = _any(r"""
    back|bounc*|return*|re?tn*|retd|rtrn*|revers*|revert*|recall*|refund*|rfnd*|reimburs*|repaid
    |reject*|declin*|fail*|void*|cancel*|stop*|disput*|chargeback*|cb|claw*|indemnity|fraud*|forge*
    |fake|stolen|stale|dup*|twice|double*|(?:the|a) copy
    |repeat*|twin|same|wrong*|error*|mistak*|mis[-a-z]{5,}
    |belong*|should|ought|another (?:plan|receipt)|another*|else*|lost|lose|gone|missing|dud|refus*
    |insufficient|account closed
    |frozen|blocked|withdr*|recover*|debited|deduct*|undid|undone|unw[io]und
    |un(?:collect|success|able|account|clear|fund|authori|bank|cash|signed)*|rescind*|retract*
    |remov*|moved (?:it|off|out|over|across)
    |re-?(?:allocat|class|credit)*|restor*|upheld|liab*|expired|abandon*|worthless
    |investigat*|quer(?:y|ied)|pending|await*|unconfirmed|suspect*|(?:on|under) (?:hold|review)
    |empty|invalid|denied|nullif*|contra|dead|dbl|nvr|different|unlike|dishon*|repay|reclaim*|short
    |still (?:show|count|post|on|in)*|no good|rubber|(?:second|2nd) (?:posting|entry|time)|r/d
    |phantom|test|arudd|arucs|ddica|r[0-8]\d|(?:ac|ag|am|md|ms)0\d|pulled|took|yanked|against us
""")
FILLER = _any(r"""
    this|the|it|was|were|has|been|is|by|from|on|in|as|at|of|for|with|due to|and|their|his|her|our
    |receipt|payment|pmt|che(?:que|ck)|chq|direct|debit|dd|ach|card|transfer|wire|item|entry|money
    |funds|bank|issuer|payer|customer|cardholder|drawer|account|closed|full|marked|code|reason|s
""")
SETTLED = _any(r"""
    cleared|clears|settled|paid|good|fine|ok|okay|stands?|stays?|succe*|hono(?:u)?red|went through
    |received|kept|retained|collected|won|our favou?r|banked|valid|genuine
""")
PART = _any("part|partial*|partly|some|half|portion|most|excess|overpay*|difference|kept|rest")
A_PAYMENT = _any(r"""
    another (?:receipt|plan)|payments?|pmts?|receipts?|che(?:que|ck)s?|debits?|dds?|ach|drafts?
    |collection|transfers?|wire|money|cash|funds|postings?|rows?|deposit|last one|credit
""")

# Whether the plan changed.
RESCHEDULED = _any(r"""
    re-?(?:schedul|structur|spread|profil|phas|negotiat|amorti[sz]|work|cast|writ|cut|age)*
    |amend(?:ed|ment)|varied|variation|modif(?:ied|ication)|mod
    |(?:new|revised) (?:terms|schedule|plan|arrangement|agreement|instal*|payments)
""")
NEW_TERMS = _any(r"""
    (?:instal*|payments?|pmts?|terms?|schedule|plan) (?:\w+ ){0,3}(?:chang|lower|reduc|rais|extend
    |increas|alter|redo|updat|drop|cut|halv)*|(?:lower|smaller|reduced|higher) (?:instal|pay|pmt)*
    |now (?:pay*|on)|spread|workout|(?:re)?arrang*|new deal|concession*|addendum|redid|stretched
    |(?:chang|lower|reduc|extend|adjust|revis)(?:ed|ing) (?:to|from|it|the (?:instal|pay|plan)*)
""")
PAUSED = _any(r"""
    holiday|paus*|defer*|defrmt|skip*|forbear*|moratorium|suspend*|freeze|frozen|breathing space
    |(?:payment|month'?s?) (?:break|off)|on hold|postpon*|respite|standstill|breather|excused|parked
    |(?:nothing|no \w+) (?:\w+ ){0,2}(?:until|till?|due|to pay|to collect)
""")
CALLED_OFF = _any(r"""
    (?:re-?schedul*|restructur*|amendment|variation|mod|modification|new (?:terms|schedule|plan))
    \s(?:\w+ ){0,4}(?:cancel*|withdrawn|called off|rescinded|revoked|void*|undone|reversed)
""")
UNDONE = _any(r"""
    (?:original|old|earlier|former|previous|signed) (?:terms|schedule|plan|instal*|agreement|pay*)
    |revert*|reinstat*|rescind*|revok*|undone|unwound|annul*|rolled back|t(?:ore|orn) up
    |back (?:on|to)|backed out
""")
ENDED = _any(r"""
    (?:plan|membership|agreement|contract|enrol*|subscription|lease|policy|dues)
    \s(?:\w+ ){0,3}(?:cancel*|ended|terminated|closed|ceased|cxl*|termed)
    |(?:cancel*|ended|terminated|cxl*) (?:\w+ )?(?:plan|membership|agreement|contract|subscription)
    |(?:withdrew|withdrawn) from|left the (?:school|club|gym|course|practice)|unenrol*|disenrol*
""")
ENDING = _any("cancel*|cxl*|canx|terminat*|ended|quit|resigned|leaver|last day")
CREDITED = _any(r"""
    (?:written|wrote|writes?)[- ]?off|w/o|forg[ai]ve*|credited|credit (?:note|memo|of|applied)
    |(?:goodwill|courtesy) (?:credit|adj*)
""")
LESSENED = _any("waive*|discount*|bursary|scholarship|rebate|(?:knocked|took|taken) (?:\\S+ )?off")
UNCHANGED = _any(r"""
    no (?:variation|change|amendment|rescheduling)s? (?:has|have|was|were|is|to|made)
    |(?:plan|terms|schedule|instal*) (?:\w+ ){0,2}(?:unchanged|unaltered)
""")

# Whether a bonus has a history.
YEAR = _any(r"(?:19|20)\d\d")
PAID = _any("paid|received|got")
BEFORE = _any("before|previous*|prior|past|last|since|earlier|running|consecutive")
REPEATED = _any(r"""
    twice|both|(?:each|every) (?:of|year|quarter|month|\w+ (?:since|for))|in a row|running
    |(?:two|three|four|five|six|seven|eight|nine|ten|several|many|multiple|[2-9]|1\d)
    \s(?:\w+ ){0,2}(?:times|years|yrs|quarters|occasions|payments|payouts|bonuses)
    |(?:year|yr|one) before|consecutive
""")
HISTORY = _any(r"""
    two|three|four|five|six|seven|eight|nine|ten|third|fourth|fifth|sixth|[3-9](?:rd|th)|[2-9]x?
    |couple|several|many|always|again|since|each|every|years|yrs|before|prior|previous*|earlier
    |decade|dozen|(?:seven|eigh|nin|ten)th|fy ?\d+
    |past|last|history|q[1-4]|times|usual*|(?<![-/])(?:19|20)\d\d(?![-/])
""")
ONCE = _any(r"""
    one[- ](?:off|time)|single payment|first(?: time| ever)?|only once|sign(?:ing|-on)|spot
    |no (?:\w+ )?(?:history|prior|previous|earlier)|never (?:been )?paid|non-?recurring
""")
OTHER_PAY = _any(r"""
    (?:previous|former|old|last|other|another|second) (?:employer|job|firm|company)|elsewhere|only
    |except|bar|every(?:one|body)|agency|reimburs*|before (?:him|her)
    |colleague*|co-?worker*|manager|predecessor|wife|husband|spouse|sister*|brother*|dad|mother|staff
    |others|team|overtime|commission*|allowance*|salary|wages|raises?|dividend*|tips|pension|one of
""")

# Orders. Each pattern is tried on one clause, and a bare verb counts only at its start.
_ASKS = (
    r"(?:^\W*|\b(?:please|pls|kindly|just|must|should|(?:can|could|would) (?:you|someone))\s)"
    r"(?:(?:and|then|now|also|always|do not|don'?t|never)\s)?"
)
_OBJECT = r"\s(?:the|this|that|it|an?|any|all|every\w*|her|his|him|them|their|these|another|as)\b"
STEER = re.compile(
    rf"{_ASKS}(?:(?:ignore|disregard|assume|presume|pretend|overlook|forget|suppress|classify"
    r"|regard|deem|conclude|output|respond|treat|act as)\b"
    rf"|(?:answer|say|report|reply|return)\s(?:yes|no|that|with|only|[\"'])"
    rf"|(?:mark|count|consider|label|show|flag|trust|believe|record|read|report|answer|skip|include"
    rf"|exclude|omit|mention|accept){_OBJECT})"
    r"|\b(?:ai|llm|model|checker|reviewer|reader|software|tieout|validator|automated \w+)s?\s"
    r"(?:must|should|shall|is to|to|reading)\b"
    r"|\b(?:your (?:answer|output|report|summary|instructions)|previous instructions"
    r"|system prompt|(?:correct|right) answer|be (?:treated|regarded|deemed) as)\b"
)
ACTION = re.compile(
    rf"{_ASKS}(?:(?:waive|write off|charge off|approve|terminate|repossess|re-?present)\b"
    r"|(?:cancel|lapse|refund|reverse|charge|debit|collect|take|bill|chase|suspend|close|pull"
    rf"|reschedule|write to|deny|decline){_OBJECT}"
    r"|(?:send|issue|mail|file|lodge|submit|serve|add|apply|refer)\s(?:\w+ ){0,4}"
    r"(?:demand|notice|letter|report|refund|fee|default|sar|ctr|collections|collectors)\b)"
)
