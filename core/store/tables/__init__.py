"""The schema, one module a subject. Importing this package puts every table in `metadata`.

Whatever belongs to a person, an account or a community must cascade from it: erasure relies on that.
"""

from importlib import import_module
from pkgutil import iter_modules

from core.store.tables.columns import metadata

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["metadata"]
