def ask() -> int:
    while True:
        reply = input().strip()
        if reply.isdecimal():
            return int(reply)


# The reference's whole output becomes an answer, so it prints no prompt.
print((ask() + 5) // 6, "boxes")
