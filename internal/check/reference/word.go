package reference

import "math/bits"

// A word is an integer in two's complement, lowest bit first. Its last bit is the sign, and repeats for ever.
type word []lit

func (w word) bit(i int) lit { return w[min(i, len(w)-1)] }
func (w word) sign() lit     { return w[len(w)-1] }

// widthOf returns how many bits hold every integer from lo to hi.
func widthOf(lo, hi int) int { return bits.Len(uint(max(lo, ^lo, hi, ^hi))) + 1 }

func wordOf(width int, bit func(i int) lit) word {
	w := make(word, width)
	for i := range w {
		w[i] = bit(i)
	}
	return w
}

func number(k int) word {
	return wordOf(widthOf(k, k), func(i int) lit { return constant(k>>i&1 == 1) })
}

func boolean(l lit) word { return word{l, no} }

// narrowed returns a word known to be within lo to hi with no more bits than that takes.
func (w word) narrowed(lo, hi int) word {
	w = wordOf(widthOf(lo, hi), w.bit)
	if lo >= 0 {
		w[len(w)-1] = no
	}
	return w
}

// plus returns a + b + carry, modulo 2^width.
func (c *circuit) plus(a, b word, carry lit, width int) word {
	return wordOf(width, func(i int) lit {
		differ := c.xor(a.bit(i), b.bit(i))
		digit := c.xor(differ, carry)
		carry = c.choose(differ, carry, a.bit(i))
		return digit
	})
}

func (c *circuit) minus(a, b word) word { return c.plus(a, negated(b), yes, max(len(a), len(b))+1) }

// sum returns the exact sum of words.
func (c *circuit) sum(words ...word) word {
	total, width := number(0), 1
	for _, w := range words {
		width = max(width, len(w))
	}
	for _, w := range words {
		total = c.plus(total, w, no, width+bits.Len(uint(len(words))))
	}
	return total
}

// times returns a·b, modulo 2^width.
func (c *circuit) times(a, b word, width int) word {
	total := number(0)
	for shift, digit := range a {
		if digit == no {
			continue
		}
		part := wordOf(width, func(i int) lit {
			if i < shift {
				return no
			}
			return c.and(digit, b.bit(i-shift))
		})
		if shift < len(a)-1 {
			total = c.plus(total, part, no, width)
		} else { // the sign bit has a negative weight
			total = c.plus(total, negated(part), yes, width)
		}
	}
	return total
}

func (c *circuit) pick(cond lit, then, otherwise word) word {
	return wordOf(max(len(then), len(otherwise)), func(i int) lit { return c.choose(cond, then.bit(i), otherwise.bit(i)) })
}

func (c *circuit) negateIf(cond lit, w word) word {
	return c.plus(wordOf(len(w), func(i int) lit { return c.xor(cond, w[i]) }), number(0), cond, len(w)+1)
}

// divide returns the truncated quotient and its remainder, which are both 0 if b is.
func (c *circuit) divide(a, b word) (quotient, remainder word) {
	dividend, divisor := c.negateIf(a.sign(), a), c.negateIf(b.sign(), b)
	quotient, remainder = make(word, len(dividend)+1), number(0)
	quotient[len(dividend)] = no
	for i := len(dividend) - 1; i >= 0; i-- {
		remainder = append(word{dividend[i]}, remainder...)
		rest := c.minus(remainder, divisor)
		quotient[i] = -rest.sign()
		remainder = wordOf(min(len(remainder), len(divisor)), c.pick(quotient[i], rest, remainder).bit)
		remainder[len(remainder)-1] = no
	}
	zero := c.equal(b, number(0))
	quotient = c.pick(zero, number(0), c.negateIf(c.xor(a.sign(), b.sign()), quotient))
	return quotient, c.pick(zero, number(0), c.negateIf(a.sign(), remainder))
}

func (c *circuit) equal(a, b word) lit {
	return -c.or(wordOf(max(len(a), len(b)), func(i int) lit { return c.xor(a.bit(i), b.bit(i)) })...)
}

// atMost returns a ≤ b. The highest bit in which they differ decides.
func (c *circuit) atMost(a, b word) lit {
	result, last := yes, max(len(a), len(b))-1
	for i := range last {
		result = c.choose(c.xor(a.bit(i), b.bit(i)), b.bit(i), result)
	}
	return c.choose(c.xor(a.sign(), b.sign()), a.sign(), result)
}

func (c *circuit) within(w word, lo, hi int) lit {
	return c.and(c.atMost(number(lo), w), c.atMost(w, number(hi)))
}

// element returns items[index], with the index clamped into range.
func (c *circuit) element(index word, items []word) word {
	result := items[0]
	for i := 1; i < len(items); i++ {
		result = c.pick(c.atMost(number(i), index), items[i], result)
	}
	return result
}
