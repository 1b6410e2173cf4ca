"""Practise the times tables. `python main.py` runs it on your computer too."""

import random


def main() -> None:
    right = asked = 0
    print("An empty answer ends the quiz.")
    while True:
        first, second = random.randint(2, 12), random.randint(2, 12)
        answer = input(f"{first} x {second} = ").strip()
        if not answer:
            break
        asked += 1
        if answer == str(first * second):
            right += 1
            print("Right!")
        else:
            print(f"No, {first * second}.")
    print(f"You got {right} of {asked}.")


if __name__ == "__main__":
    main()
