# SEND + MORE = MONEY: each letter is a different digit, and no word begins with 0.
words = param("words", ["SEND", "MORE"])
total = param("total", "MONEY")

digit = {letter: var(letter, 0, 9) for letter in set("".join(words + [total]).elems())}

def number(word):
    n = 0
    for letter in word.elems():
        n = 10 * n + digit[letter]
    return n

require(all_different(digit.values()), "the letters differ")
require(all([digit[word[0]] != 0 for word in words + [total]]), "no word begins with 0")
require(sum([number(word) for word in words]) == number(total), "the sum is right")

show(lambda value: " + ".join([str(value(number(word))) for word in words]) + " = %d" % value(number(total)))
