def make_consider(spec): ...


ROWS = 8192
INPUT_SPACE = 4096
