"""The weights of a search score. A cosine of the query's vector and the component's weighs 1."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    words: float = 0.08
    javadoc_words: float = 0.06
    code_words: float = 0.04
    callers: float = 0.3
    encoder: float = 0.5
    """The share of the cosine that the sentence encoder's own takes over, for the few that it reads."""
    class_named: float = 0.06
    method_named: float = 0.03
    exact_name: float = 1.5
    types: float = 1.2

    documented: float = 0.2
    call_usage: float = 0.15
    class_usage: float = 0.2
    not_a_method: float = -0.15
    deprecated: float = -0.4
    not_public: float = -0.08
    own_code: float = 0.22
    """The workspace's components are wanted more than their small usage says."""
    curated: float = 0.12
    transitive: float = -0.08


WEIGHTS = Weights()
