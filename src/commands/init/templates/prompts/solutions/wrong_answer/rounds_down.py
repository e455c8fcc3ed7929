reply = ""
while not reply.isdecimal():
    reply = input("Eggs: ").strip()
print(int(reply) // 6, "boxes")
