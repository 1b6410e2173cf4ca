import random

secret, tries = random.randint(1, 100), 1
print("I am thinking of a number from 1 to 100.")
while (guess := int(input(f"Try {tries}: "))) != secret:
    print("Higher!" if guess < secret else "Lower!")
    tries += 1
stars = "*" * max(1, 10 - tries)
print(f"Yes, {secret}! That took {tries} tries.")
print(f"Your rating: {stars}")
