from browsers import browser, page  # noqa: F401
from preloaded_dbt import preloaded_dbt, preloaded_programs  # noqa: F401
from receivers import mailbox, server  # noqa: F401
