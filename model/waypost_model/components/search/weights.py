"""The weights of a search score. A cosine of the query's vector and the component's weighs 1."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    words: float = 0.06
    javadoc_words: float = 0.1
    code_words: float = 0.08
    callers: float = 0.45
    close_match: float = 0.6
    """Outside the JDK, the part of a cosine above `CLOSE` weighs this much more, so exact beats popular."""
    class_named: float = 0.08
    method_named: float = 0.03
    exact_name: float = 1.5
    types: float = 1.2

    documented: float = 0.2
    call_usage: float = 0.18
    class_usage: float = 0.22
    not_a_method: float = -0.22
    deprecated: float = -0.4
    not_public: float = -0.08
    presumed_usage: float = 0.6
    """Outside the JDK, little public use says little: a project wrote or chose that code for its own jobs. So there,
    usage starts from this share of the most."""
    own_code: float = 0.12
    curated: float = 0.12
    transitive: float = -0.08


WEIGHTS = Weights()
