"""Reading a YAML file into a schema, with errors that name the key."""

import unicodedata
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from g2p.errors import NunchiError
from g2p.io.files import open_text
from g2p.io.schema import Schema

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
MAX_ALIASES = 20

S = TypeVar("S", bound=Schema)


class _Loader(yaml.SafeLoader):
    """Refuses what would exhaust memory, and a repeated key, whose first value YAML would drop."""

    depth = 0
    aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.depth > MAX_DEPTH or self.aliases > MAX_ALIASES:
            raise yaml.YAMLError(f"over {MAX_DEPTH} levels of nesting or {MAX_ALIASES} aliases")
        node = super().compose_node(parent, index)
        self.depth -= 1
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
                if key.value in seen:
                    line = key.start_mark.line + 1
                    raise yaml.YAMLError(f"the key '{key.value}' stands twice (line {line})")
                seen.add(key.value)
        return node


def parse(text: str, origin: object) -> Any:
    try:
        return yaml.load(unicodedata.normalize("NFC", text), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise NunchiError(f"{origin}, line {line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise NunchiError(f"{origin}: not valid YAML: {error}.") from None


def read(path: Path) -> dict[str, Any]:
    content = parse(open_text(path, MAX_BYTES).read(), path)
    if not isinstance(content, dict):
        raise NunchiError(f"{path} must hold 'key: value' lines.")
    return content


def validate(schema: type[S], content: Any, origin: object) -> S:
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        # pydantic adds the names of union members, which are not keys of the file.
        key = ".".join(
            str(part) for part in first["loc"] if "[" not in str(part) and part != "Factor"
        )
        problem = first["msg"].removeprefix("Value error, ")
        raise NunchiError(f"{origin}: {key}{': ' if key else ''}{problem}") from None


def dump(content: Schema) -> str:
    return yaml.safe_dump(content.model_dump(mode="json"), allow_unicode=True, sort_keys=False)
