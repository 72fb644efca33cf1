from tests.desk.conftest import (  # noqa: F401
    compiled_once,
    desk,
    local,
    new_postgres,
    no_worker_processes,
    store,
)
