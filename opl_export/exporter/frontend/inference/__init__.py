"""What type a value has, which method an operation calls, and which conversions it needs.

These modules work on classes, types and syntax alone. They emit no IR and import nothing of
lowering, which asks them at each expression and writes the code that their answer calls for.
"""


class InferenceError(Exception):
    """Something that cannot be exported. Lowering adds the place."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause)
        self.cause, self.advice = cause, advice
