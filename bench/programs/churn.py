"""Makes and drops objects for ever, cycles too, and waits for a key now and then."""


class Link:
    def __init__(self, label, before):
        self.label, self.before, self.itself = label, before, self


def main(psion):
    kept, step = {}, 0
    while True:
        for _ in range(500):
            step += 1
            ring = Link(step, None)
            ring.before = Link(step / 4, ring)
            kept[step % 50] = (ring, f"ring {step}", [step] * (step % 7))
        psion.wait_key()
