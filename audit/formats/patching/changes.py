"""What is to change in a list or an object, whatever its layout."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from audit.formats.patching.nodes import Key


@dataclass(slots=True)
class Change:
    put: dict[Key, Any] = field(default_factory=dict)  # a field that is missing is added
    drop: set[Key] = field(default_factory=set)
    append: list[Any] = field(default_factory=list)
    inside: dict[Key, "Change"] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.put or self.drop or self.append or self.inside)

    def at(self, path: Iterable[Key]) -> "Change":
        """The change to a collection further in."""
        found = self
        for key in path:
            found = found.inside.setdefault(key, Change())
        return found

    def applied(self, value: Any) -> Any:
        """A changed copy."""
        items = dict(value if isinstance(value, dict) else enumerate(value))
        items |= {key: change.applied(items[key]) for key, change in self.inside.items()} | self.put
        kept = {key: item for key, item in items.items() if key not in self.drop}
        return kept if isinstance(value, dict) else [*kept.values(), *self.append]
