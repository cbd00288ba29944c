"""The keywords that `**options` and `**filters` take, made visible to `help` and the Tab key."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def showing_keywords_of(declaration: type) -> Callable[[Function], Function]:
    """Return a decorator that lists the fields of `Options` or `Filters` in a signature."""

    def decorate(function: Function) -> Function:
        own = signature(function)
        *named, rest = own.parameters.values()
        keywords = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(declaration, name, None))
            for name in declaration.__annotations__
        ]
        vars(function)["__signature__"] = own.replace(parameters=[*named, *keywords, rest])
        return function

    return decorate
