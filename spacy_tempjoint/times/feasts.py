"""Holidays by name. Apostrophes and full stops are left out of the names."""

import re
from datetime import date, timedelta
from functools import lru_cache

FIXED = {
    **dict.fromkeys(("christmas", "christmas day", "xmas", "xmas day"), (12, 25)),
    **dict.fromkeys(("christmas eve", "xmas eve"), (12, 24)),
    **dict.fromkeys(("new years eve", "hogmanay"), (12, 31)),
    **dict.fromkeys(("new years day", "new years"), (1, 1)),
    **dict.fromkeys(("valentines day", "st valentines day", "valentines"), (2, 14)),
    **dict.fromkeys(("st patricks day", "saint patricks day"), (3, 17)),
    **dict.fromkeys(("veterans day", "armistice day", "remembrance day"), (11, 11)),
    **dict.fromkeys(("guy fawkes night", "bonfire night"), (11, 5)),
    "boxing day": (12, 26),
    "groundhog day": (2, 2),
    "april fools day": (4, 1),
    "anzac day": (4, 25),
    "australia day": (1, 26),
    "may day": (5, 1),
    "juneteenth": (6, 19),
    "canada day": (7, 1),
    "independence day": (7, 4),
    "bastille day": (7, 14),
    "halloween": (10, 31),
    "all saints day": (11, 1),
}
_DAYS_FROM_EASTER = {
    "shrove tuesday": -47,
    "mardi gras": -47,
    "ash wednesday": -46,
    "palm sunday": -7,
    "maundy thursday": -3,
    "good friday": -2,
    "holy saturday": -1,
    **dict.fromkeys(("easter", "easter sunday", "easter day"), 0),
    "easter monday": 1,
    "ascension day": 39,
    **dict.fromkeys(("pentecost", "whit sunday"), 49),
    "whit monday": 50,
}
# A country, part of the name that the `holidays` package uses, and days to add.
_LISTED = {
    **dict.fromkeys(("thanksgiving", "thanksgiving day"), ("US", "Thanksgiving", 0)),
    **dict.fromkeys(
        ("martin luther king day", "martin luther king jr day", "mlk day"), ("US", "Luther", 0)
    ),
    **dict.fromkeys(("chinese new year", "lunar new year"), ("CN", "Chinese New Year (", 0)),
    "black friday": ("US", "Thanksgiving", 1),
    "cyber monday": ("US", "Thanksgiving", 4),
    "memorial day": ("US", "Memorial Day", 0),
    "labor day": ("US", "Labor Day", 0),
    "columbus day": ("US", "Columbus Day", 0),
    "presidents day": ("US", "Washington's Birthday", 0),
    "mothers day": ("US", "Mother's Day", 0),
    "fathers day": ("US", "Father's Day", 0),
}
NAMES = (*FIXED, *_DAYS_FROM_EASTER, *_LISTED)
_LONGEST_FIRST = "|".join(sorted(NAMES, key=len, reverse=True))
HOLIDAY = "(?:" + re.sub(r"s\b", "'?s'?", _LONGEST_FIRST).replace(" ", r"\.? ") + r")(?![a-z])"


@lru_cache(maxsize=1024)
def month_and_day(name: str, year: int) -> tuple[int, int] | None:
    """None for a year in which the holiday's date is not known."""
    if name in FIXED:
        return FIXED[name]
    if not 1583 <= year <= 4099:  # the years of the Gregorian rule for Easter
        return None
    day: date | None
    if name in _DAYS_FROM_EASTER:
        from dateutil.easter import easter

        day, n_days = easter(year), _DAYS_FROM_EASTER[name]
    else:
        import holidays

        country, listed_name, n_days = _LISTED[name]
        listing = holidays.country_holidays(
            country,
            years=year,
            observed=False,
            language="en_US",
            categories=("public", "government", "unofficial") if country == "US" else None,
        )
        day = min(listing.get_named(listed_name), default=None)
    if day is None:
        return None
    day += timedelta(n_days)
    return day.month, day.day
