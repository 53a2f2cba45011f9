"""A statement about all splits, as a claim about a few integers.

Of a chain t, a split shows the rules only `run_t`, the number of leading control objects. Of a
free block it shows `in_t`, the number of training objects, and `run_t`, the number of leading
training objects. The claims here are about every value of those statistics, for all sizes.

Identity (4.2) says that the indicators add up to 1. If besides each indicator vanishes wherever
some member may beat its algorithm, then on every split only the true winner's is nonzero, and so
it is 1: that is the hypothesis. "May beat" compares a lower bound of the rival's training errors
with an upper bound of the algorithm's, so it holds whenever the rival does beat it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from exactbounds.claims import tree
from exactbounds.claims.affine import Affine, as_affine
from exactbounds.claims.ranges import summed_over
from exactbounds.claims.tree import Node, Symbol, call, compare
from exactbounds.errors import UnfinishedError
from exactbounds.families.blocks import Block
from exactbounds.families.copies import Flat
from exactbounds.laws.generating.rules import Objects, Rule, Term

_ZERO, _ONE = tree.Num(0), tree.Num(1)


class _Duel(NamedTuple):
    """A rival against a rule's algorithm, on one block."""

    least: Node  # the rival has at least so many training errors here
    most: Node  # and the algorithm at most so many
    sooner: Node  # holds if the rival has an error here before the algorithm has one of its own
    level: Node  # holds if both err on the same objects here
    given: tuple[Node, ...] = ()


class Reduction:
    """The claims for a system of rules. A rule that the statistics do not decide is refused."""

    def __init__(self, flat: Flat, L: Node, rules: Sequence[Rule], taken: frozenset[str]) -> None:
        self.blocks = {block.index: block for block in flat.blocks if block.index}
        self.where, self.L, self.rules, self._taken = flat.where, L, rules, taken
        terms = (term for rule in rules for term in rule.terms(taken))
        self._used = {*taken, *(index.name for term in terms for index in term.indices)}
        self._names: dict[tuple[str, str], str] = {}

    def _symbol(self, role: str, block: str) -> Node:
        if (role, block) not in self._names:
            self._names[role, block] = name = tree.fresh_name(f"{role}_{block}", self._used)
            self._used.add(name)
        return Symbol(self._names[role, block])

    def statistics(self) -> list[Node]:
        """Relations that the statistics of every split satisfy."""
        relations, training, control = [], [], []
        for name, block in self.blocks.items():
            run, inside = self._symbol("run", name), self._symbol("in", name)
            if block.kind == "chain":
                relations.append(tree.ascending(_ZERO, run, block.objects))
                control.append(run)
            else:
                relations.append(tree.ascending(_ZERO, run, inside, block.objects))
                training.append(inside)
                control.append(block.objects - inside)
        ell = Symbol("ell")
        relations += [compare(tree.add(training), "<=", ell)] if training else []
        return [*relations, compare(tree.add(control), "<=", self.L - ell)]

    def partition(self) -> list[Node]:
        """Identity (4.2), and that the rules name only objects that exist."""
        total = tree.add(summed_over(self._indicator(rule), rule.indices) for rule in self.rules)
        return [compare(total, "==", 1), *(c for rule in self.rules for c in self._named(rule))]

    def choice(self, method: str) -> Iterator[Node]:
        """That each rule is about a member, and vanishes wherever a member may beat that one."""
        for rule in self.rules:
            running = [index.relation for index in rule.indices]
            own = {name: self._own_index(rule, name) for name in self.blocks}
            yield _never([*running, tree.Not(self._member(own))])
            rival = {name: self._symbol("rival", name) for name in self.blocks}
            beaten = tree.all_of([*running, self._member(rival), *self._may_beat(rule, method)])
            yield compare(tree.Iverson(beaten) * self._indicator(rule), "==", 0)

    def _named(self, rule: Rule) -> Iterator[Node]:
        for term in rule.terms(self._taken):
            running = [index.relation for index in (*rule.indices, *term.indices)]
            for block, lo, hi in (
                *rule.errors.values(),
                *term.placed("train"),
                *term.placed("control"),
            ):
                beyond = (compare(lo, "<", 1), compare(hi, ">", self.blocks[block].objects))
                yield _never([*running, compare(lo, "<=", hi), tree.Or(beyond)])
                for end in (end for end in (lo, hi) if as_affine(end) is None):
                    yield _never([*running, compare(call("floor", end), "<", end)])

    def _indicator(self, rule: Rule) -> Node:
        terms = []
        for term in rule.terms(self._taken):
            events = [event for name in self.blocks for event in self._events(term, name)]
            body = tree.multiply([*term.factors, *map(tree.Iverson, events)])
            terms.append(summed_over(body, term.indices))
        return tree.add(terms)

    def _events(self, term: Term, name: str) -> Iterator[Node]:
        """The term's events on one block, in its statistics."""
        block, run = self.blocks[name], self._symbol("run", name)
        leading, ending = ("control", "train") if block.kind == "chain" else ("train", "control")
        runs = [objects for objects in term.placed(leading) if objects.block == name]
        stops = [objects for objects in term.placed(ending) if objects.block == name]
        counts = [s for other, s in term.counted if other == name]
        if block.kind == "free":
            whole = [objects for objects in stops if _is_whole(objects, block)]
            stops = [objects for objects in stops if objects not in whole]
            inside = self._symbol("in", name)
            yield from (compare(inside, "==", s) for s in [*counts, *[_ZERO] * bool(whole)])
        elif counts:
            raise UnfinishedError(f"the proof does not follow exactly() on the chain {name}")
        if not all(_same(objects.lo, _ONE) for objects in runs):
            raise UnfinishedError(f"the proof follows {leading}() only from the start of {name}")
        yield from (compare(run, ">=", objects.hi) for objects in runs)
        for _, lo, hi in stops:
            if not (
                _same(lo, hi) and any(_same(lo - 1, end) for end in [_ZERO, *(r.hi for r in runs)])
            ):
                raise UnfinishedError(
                    f"the proof follows {ending}() only for the object of {name} that ends its run"
                )
            yield compare(run, "==", lo - 1)

    def _own_index(self, rule: Rule, name: str) -> Node:
        block = self.blocks[name]
        if block.step != _ONE:
            raise UnfinishedError("the proof does not follow chains with a step")
        objects = rule.errors.get(name)
        if objects and block.kind == "chain" and not _same(objects.lo, _ONE):
            raise UnfinishedError(f"a member errs on the first objects of the chain {name}")
        if objects is None:
            return _ZERO
        return block.size if _is_whole(objects, block) else objects.size

    def _member(self, indices: Mapping[str, Node]) -> Node:
        relations = [
            tree.ascending(_ZERO, indices[name], b.size) for name, b in self.blocks.items()
        ]
        return tree.all_of(
            relations + ([tree.substitute(self.where, indices)] if self.where else [])
        )

    def _may_beat(self, rule: Rule, method: str) -> list[Node]:
        """Relations that all hold if the rival beats the rule's algorithm."""
        duels = [self._duel(rule, name) for name in self.blocks]
        earlier = duels[-1].sooner if duels else tree.any_of([])
        for duel in reversed(duels[:-1]):
            earlier = tree.Or((duel.sooner, tree.And((duel.level, earlier))))
        excess = tree.add(self._symbol("rival", n) - self._own_index(rule, n) for n in self.blocks)
        preferred = compare(excess, ">" if method == "pessimistic" else "<", 0)
        wins_tie = tree.Or((preferred, tree.And((compare(excess, "==", 0), earlier))))
        least, most = tree.add(d.least for d in duels), tree.add(d.most for d in duels)
        return [
            *(relation for duel in duels for relation in duel.given),
            compare(least, "<=", most),
            tree.Or((compare(least, "<", most), wins_tie)),
        ]

    def _duel(self, rule: Rule, name: str) -> _Duel:
        block, objects = self.blocks[name], rule.errors.get(name)
        run, inside, rival = (self._symbol(role, name) for role in ("run", "in", "rival"))
        own = self._own_index(rule, name)
        more, same = compare(rival, ">", own), compare(rival, "==", own)
        if block.kind == "chain":
            return _Duel(
                tree.Iverson(compare(rival, ">", run)), call("Max", 0, own - run), more, same
            )
        forced = rival - block.size + inside  # its errors that the control objects cannot hold
        if objects is None or _is_whole(objects, block):
            return _Duel(call("Max", 0, forced), inside if objects else _ZERO, more, same)
        first, errs = (
            self._symbol("first", name),
            compare(rival, ">=", 1),
        )  # the rival's first error
        not_later = tree.Or((compare(own, "==", 0), compare(first, "<=", objects.lo)))
        return _Duel(
            call("Max", tree.Iverson(tree.And((errs, compare(first, "<=", run)))), forced),
            call(
                "Min", inside, own - tree.Iverson(tree.ascending(objects.lo, run + 1, objects.hi))
            ),
            tree.Or(
                (tree.And((errs, compare(first, "<", objects.lo))), tree.And((more, not_later)))
            ),
            tree.And((same, not_later)),
            (tree.ascending(_ONE, first, block.size - rival + 1),),
        )


def _never(relations: Sequence[Node]) -> Node:
    return compare(tree.Iverson(tree.all_of(relations)), "==", 0)


def _same(a: Node, b: Node) -> bool:
    return a == b or as_affine(a - b) == Affine()


def _is_whole(objects: Objects, block: Block) -> bool:
    return _same(objects.lo, _ONE) and _same(objects.hi, block.objects)
