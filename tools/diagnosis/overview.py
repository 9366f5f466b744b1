"""What the logs hold: the profile that new logs get, taken of all that is stored."""

from dataclasses import dataclass
from datetime import datetime

from tools.profile.domain import Domain, domain_of
from tools.profile.patterns import Patterns, patterns_of
from tools.profile.profile import Profile, profile_of
from tools.query.model import Diagnose
from tools.store.dataset import Dataset
from tools.store.profiling import Portion


@dataclass(frozen=True)
class Overview:
    profile: Profile
    patterns: Patterns
    domain: Domain


def survey(query: Diagnose, data: Dataset, now: datetime) -> Overview | None:
    """None when there are no lines, though there may be an inventory."""
    portion = Portion(data)
    profile = profile_of(portion)
    if not profile.lines:
        return None
    return Overview(profile, patterns_of(portion, profile.lines), domain_of(portion, profile.lines))
