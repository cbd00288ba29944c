"""Open the files of Sigma Chess, and write them as PGN, JSON, Markdown, HTML and PDF.

Start with `read` to look at games, `convert` to turn files into one output, or `migrate` for a
whole archive. `help()` on each says more.
"""

# The names are listed in `api/public.py`, and imported when one is first used, so that the
# command can take charge of Ctrl-C before the slow imports. Even `typing` is one of those.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sigmaconv.api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib.util import find_spec

        if not find_spec(f"{__name__}.{name}"):  # A submodule is left to the import system.
            from sigmaconv.api import public

            if name in public.__all__ or name == "__all__":
                return globals().setdefault(name, getattr(public, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *(name for name in globals() if name[0] == "_")})
