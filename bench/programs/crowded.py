"""Fills the memory with the smallest objects, and then makes garbage: the longest collections."""


class Link:
    def __init__(self, before):
        self.before = before


def main(psion):
    chain = None
    for _ in range(5000):
        chain = Link(chain)
    while psion.wait_key():
        for _ in range(2000):
            chain.before, last = chain.before, Link(Link(None))
        psion.trace(str(last.before is None))
