"""The parts of a relative path. These are quicker than `pathlib`, and always split at `/`."""


def file_stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]
