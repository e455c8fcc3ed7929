reply = ""
while not reply.isdecimal():
    reply = input("How many eggs? ").strip()
print("You need", (int(reply) + 5) // 6, "boxes.")
