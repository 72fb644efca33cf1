"""What the model's outputs mean. Training and reading both take it from here."""

from tieout.core.questions import ACCOUNT, BONUS, INSTRUCTION, LABELS, RECEIPT

UNCLEAR = "unclear"

# The model has one score for each of these pairs of a kind of question and a label.
CLASSES = tuple(
    (kind, label)
    for kind, labels in LABELS.items()
    for label in (labels if kind == INSTRUCTION else (*labels, UNCLEAR))
)

# And for each token, one score for each part that a figure ending there could play.
ROLES = ("none", "date", "count", "amount", "refund", "kept")

# And for each token, one score for each of these kinds: that it says that something changed.
GROUNDED = (RECEIPT, ACCOUNT, BONUS)

# The most tokens that are encoded together, with the two markers at the ends.
WINDOW = 128


def classes_of(kind: str) -> dict[str, int]:
    """Each label of one kind of question, with the place of its score."""
    return {label: at for at, (owner, label) in enumerate(CLASSES) if owner == kind}
