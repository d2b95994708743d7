"""What headers say of their columns."""

import datetime
import re
from functools import lru_cache

from fca_explore.scaling.spellings import LAST_YEAR

_NUMBER = r"( ?(id|no|nr|num|number|nummer|code|key|ref))?"
_ITEM = r"(attribute?|property|item|product|produkt|article|artikel|tag|merkmal)s?"
_ORDER = re.compile(
    r"(sales )?(order|invoice|transaction|trans|txn|tid|basket|cart|receipt|bill|bestell(ung)?"
    rf"|rechnungs?|bon|objec?k?t){_NUMBER}"
)
_OWNER = re.compile(rf"(member|customer|client|user|session|visit|kunden?){_NUMBER}")
# The best column of items comes first: names read better than codes.
_ITEMS = [
    re.compile(rf"(line ?)?{_ITEM}( ?(name|title|description|desc|bezeichnung))?"),
    re.compile("description|bezeichnung"),
    re.compile(rf"({_ITEM}|sku|stock ?code){_NUMBER}"),
]
_WEIGHT = re.compile(
    r"((survey|sampl\w+|final|person|case|design|post) ?)?(weights?|wgt|wght|wt|gewichtung)"
    r"|fnlwgt|freq(uency)?|counts?|n|anzahl"
)
_CODE = re.compile(r"(.* )?(zip|plz|postcode|zipcode|code|phone|id|no|nr|number|sku|isbn|ean)")
_FREE_TEXT = re.compile(
    r"(?i)(\bother\b.*\b(specify|describe|explain)\W*|\bother\b.* - text|\d_text|\[other\])"
    r"( \(\d+\)|\.\d+)?$"
)
_ALL_THAT_APPLY = re.compile(r"(?i)all that apply|(select|check|tick|choose) all|mehrfach")
_DATE = re.compile(r"(?i)date|datum|birth|born|joined|created|since|start|(^|[ _])(day|end|at|on)$")
_BIRTH = re.compile(r"(?i)birth|born|dob|geb")
_FUTURE = re.compile(r"(?i)expir|due|matur|until|end|valid|deadline")
_COUNTRY = re.compile(r"(?i)country|nation|iso|land|region|continent")
_VERSION = re.compile(r"(?i)version|release")


@lru_cache(1 << 16)
def _words(header: str) -> str:
    """``InvoiceNo`` and ``invoice_no.`` as ``invoice no``."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", header))).casefold()


def names_orders(header: str) -> bool:
    return bool(_ORDER.fullmatch(_words(header)))


def names_owners(header: str) -> bool:
    """Whether it names customers or the like, whose rows may be order lines or anything else."""
    return bool(_OWNER.fullmatch(_words(header)))


def item_rank(header: str) -> int:
    """0 unless the header names items; the higher, the better they read."""
    words = _words(header)
    return next((len(_ITEMS) - i for i, item in enumerate(_ITEMS) if item.fullmatch(words)), 0)


def plainly_names_items(header: str) -> bool:
    """Unlike ``description``, which may describe anything."""
    return bool(item_rank(header)) and not _ITEMS[1].fullmatch(_words(header))


def say_order_lines(owner: str, item: str) -> bool:
    """Whether two headers do so even among others. An animal has an order and a description too."""
    owner, item = _words(owner), _words(item)
    if re.search("tag|property|attribut|merkmal", item):
        return owner.startswith("obje")
    return names_orders(owner) and (owner != "order" or plainly_names_items(item))


def names_weights(header: str) -> bool:
    return bool(_WEIGHT.fullmatch(_words(header)))


def names_codes(header: str) -> bool:
    return bool(_CODE.fullmatch(_words(header)))


def names_countries(header: str) -> bool:
    return bool(_COUNTRY.search(header))


def names_versions(header: str) -> bool:
    return bool(_VERSION.search(header))


def names_dates(header: str) -> bool:
    return bool(_DATE.search(header))


def last_year(header: str) -> int:
    """The latest year that two digits stand for."""
    if _FUTURE.search(header):
        return LAST_YEAR
    return datetime.date.today().year + (0 if _BIRTH.search(header) else 10)


def asks_for_text(header: str) -> bool:
    """As "Other (please specify)" does."""
    return bool(_FREE_TEXT.search(header))


def allows_several(question: str) -> bool:
    return bool(_ALL_THAT_APPLY.search(question))
