"""The parts of a relative path. These are quicker than `pathlib`, and always split at `/`."""


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def file_stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]
