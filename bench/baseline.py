#!/usr/bin/env python3
"""The speed baseline for water sort: a plain per-colour encoding, with its clauses written by hand.

    baseline.py LEVEL.json K > out.cnf     "a plan of at most K pours exists"
    baseline.py LEVEL.json                 prints the counting lower bound

Handles only the common case: partial pours, equal tubes, one tubeful per colour. It decodes no plan.
It is a yardstick, so it must not be tuned.
"""
import itertools
import json
import sys
from collections import namedtuple

TRUE, FALSE = 1, -1

# Where a colour can lie: one of its initial runs (tube, depth), or an empty tube it takes (tube None).
Site = namedtuple("Site", "tube depth room amount covered")


def at_least(unary, n):
    return TRUE if n <= 0 else FALSE if n > len(unary) else unary[n - 1]


class CNF:
    def __init__(self):
        self.count, self.clauses = 1, [[TRUE]]

    def fresh(self, n):
        self.count += n
        return list(range(self.count - n + 1, self.count + 1))

    def add(self, *lits):
        if TRUE not in lits:
            self.clauses.append([x for x in lits if x != FALSE] or [FALSE])

    def at_most_one(self, lits):
        for a, b in itertools.combinations(lits, 2):
            self.add(-a, -b)

    def one_hot(self, n):
        lits = self.fresh(n)
        self.add(*lits)
        self.at_most_one(lits)
        return lits

    def unary(self, n):
        lits = self.fresh(n)
        for low, high in zip(lits, lits[1:]):
            self.add(-high, low)
        return lits

    def any(self, *lits):
        lits = [x for x in lits if x != FALSE]
        if len(lits) <= 1:
            return lits[0] if lits else FALSE
        [out] = self.fresh(1)
        self.add(-out, *lits)
        for x in lits:
            self.add(out, -x)
        return out

    def all(self, *lits):
        return -self.any(*[-x for x in lits])

    def total(self, lits, limit):
        """Totalizer, cut off at limit."""
        lits = [x for x in lits if x != FALSE]
        if len(lits) <= 1:
            return lits
        half = len(lits) // 2
        a, b = self.total(lits[:half], limit), self.total(lits[half:], limit)
        out = self.fresh(min(limit, len(a) + len(b)))
        for i, j in itertools.product(range(len(a) + 1), range(len(b) + 1)):
            if i + j:
                self.add(-at_least(a, i), -at_least(b, j), out[min(i + j, len(out)) - 1])
            if i + j < len(out):
                self.add(at_least(a, i + 1), at_least(b, j + 1), -out[i + j])
        return out


def sites_by_colour(tubes, capacity):
    sites = {}
    for t, tube in enumerate(tubes):
        runs = [(colour, len(list(run))) for colour, run in itertools.groupby(tube)]
        room = capacity
        for depth, (colour, amount) in enumerate(runs):
            sites.setdefault(colour, []).append(Site(t, depth, room, amount, depth + 1 < len(runs)))
            room -= amount
    return sites


def bottoms(sites):
    return sum(site.depth == 0 for site in sites)


def least_pours(sites):
    return len(sites) - bottoms(sites) + max(0, bottoms(sites) - 1)


def colour_plan(f, colour, runs, capacity, slack, edges, extras):
    """Unrolls one colour's own pours. Returns (step, takes an empty tube, frees a tube) per step."""
    sites = runs + [Site(None, 0, capacity, 0, False)] * min(capacity, (bottoms(runs) == 0) + slack)
    now = [[TRUE if a == s.amount else FALSE for a in range(s.room + 1)] for s in sites]
    steps, active = [], TRUE
    for i in range(least_pours(runs) + slack):
        step = ("pour", colour, i)
        if i >= least_pours(runs):
            earlier, [active] = active, f.fresh(1)
            f.add(-active, earlier)
            extras.append(active)
        if i:
            edges.append((TRUE, ("pour", colour, i - 1), step))
        source, target = f.fresh(len(sites)), f.fresh(len(sites))
        held, room, poured = (f.one_hot(capacity) for _ in range(3))
        for choice in (source, target):
            f.at_most_one(choice)
            f.add(-active, *choice)
            for x in choice:
                f.add(-x, active)
        for h, r in itertools.product(range(capacity), repeat=2):
            f.add(-held[h], -room[r], poured[min(h, r)])
        after, takes, frees = [f.one_hot(s.room + 1) for s in sites], [], []
        for q, s in enumerate(sites):
            old, new, src, dst = now[q], after[q], source[q], target[q]
            touched = f.any(src, dst)
            f.add(-src, -dst)
            f.add(-src, -old[0])
            f.add(-dst, -old[s.room])
            if s.tube is not None:
                f.add(-dst, -old[0])
            else:
                takes.append(f.all(dst, old[0]))
                if sites[q - 1].tube is None:
                    f.add(-takes[-1], -now[q - 1][0])
            for h in range(s.room + 1):
                f.add(touched, -old[h], new[h])
                f.add(touched, old[h], -new[h])
                if h:
                    f.add(-src, -old[h], held[h - 1])
                if h < s.room:
                    f.add(-dst, -old[h], room[s.room - h - 1])
                for n in range(1, capacity + 1):
                    f.add(-src, -old[h], -poured[n - 1], new[h - n] if n <= h else FALSE)
                    f.add(-dst, -old[h], -poured[n - 1], new[h + n] if h + n <= s.room else FALSE)
            emptied = f.all(src, new[0])
            if s.depth:
                edges.append((emptied, step, ("gone", s.tube, s.depth)))
            else:
                frees.append(emptied)
            if s.covered:
                edges.append((touched, ("gone", s.tube, s.depth + 1), step))
        take, free = f.any(*takes), f.any(*frees)
        f.add(-take, -free)  # from a one-colour tube into an empty one changes nothing
        steps.append((step, take, free))
        now = after
    for s, amount in zip(sites, now):
        f.add(amount[0], amount[capacity] if s.depth == 0 else FALSE)
    return steps


def encode(tubes, capacity, k):
    f, sites = CNF(), sites_by_colour(tubes, capacity)
    slack = k - sum(map(least_pours, sites.values()))
    if slack < 0:
        f.add(FALSE)
        return f
    edges, extras = [], []  # an edge is (condition, earlier event, later event)
    plans = {c: colour_plan(f, c, runs, capacity, slack, edges, extras) for c, runs in sites.items()}
    f.add(-at_least(f.total(extras, slack + 1), slack + 1))

    gone = [("gone", s.tube, s.depth) for runs in sites.values() for s in runs if s.depth]
    edges += [(TRUE, g, ("gone", g[1], g[2] - 1)) for g in gone if g[2] > 1]
    takes = {step: take for plan in plans.values() for step, take, _ in plan}
    events = list(takes) + gone

    # No cycle. Every cycle would pass through a "gone" event.
    reaches = {(g, e): FALSE if g == e else f.fresh(1)[0] for g in gone for e in events}
    for condition, a, b in edges:
        if a[0] == "gone":
            f.add(-condition, reaches[a, b])
        for g in gone:
            f.add(-condition, -reaches[g, a], reaches[g, b])

    # The only shared clock: it ticks when an empty tube is taken.
    last = sum(bottoms(runs) == 0 for runs in sites.values()) + slack
    epoch = {e: f.unary(last) for e in events}
    for condition, a, b in edges:
        for p in range(last + 1):
            f.add(-condition, -at_least(epoch[a], p), at_least(epoch[b], p))
            f.add(-condition, -takes.get(b, FALSE), -at_least(epoch[a], p), at_least(epoch[b], p + 1))
    for step, take in takes.items():
        f.add(-take, at_least(epoch[step], 1))

    # In each epoch, the tubes in use fit in the tubes there are.
    for p in range(1, last + 1):
        in_use = []
        for colour, plan in plans.items():
            own = bottoms(sites[colour])
            taken = f.total([f.all(take, -at_least(epoch[s], p + 1)) for s, take, _ in plan], slack + 2)
            freed = f.total([f.all(free, -at_least(epoch[s], p)) for s, _, free in plan], own + slack + 1)
            used = f.unary(own + min(capacity, (own == 0) + slack))
            for i, j in itertools.product(range(len(taken) + 1), range(len(freed) + 1)):
                f.add(-at_least(taken, i), at_least(freed, j + 1), at_least(used, own + i - j))
            in_use += used
        f.add(-at_least(f.total(in_use, len(tubes) + 1), len(tubes) + 1))
    return f


def dimacs(f):
    return f"p cnf {f.count} {len(f.clauses)}\n" + "".join(" ".join(map(str, c)) + " 0\n" for c in f.clauses)


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        level = json.load(file)
    if len(sys.argv) > 2:
        sys.stdout.write(dimacs(encode(level["tubes"], level["capacity"], int(sys.argv[2]))))
    else:
        print(sum(map(least_pours, sites_by_colour(level["tubes"], level["capacity"]).values())))
