"""The base of every structure that users write in YAML."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from g2p.errors import suggest


class Schema(BaseModel):
    """Immutable, and a misspelt key is an error that names the nearest right one."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return given
