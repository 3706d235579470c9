"""The textbook's backtracking search in plain Python: the oracle for domains and step order."""

from itertools import product


class Textbook:
    """A constraint is (scope, test), with distinct variables. All-different comes as its pairs."""

    def __init__(self, domains, constraints):
        self.constraints = constraints
        self.start = {
            name: [v for v in values if self.is_consistent({}, name, v)]
            for name, values in domains.items()
        }
        self.declared = domains

    def is_consistent(self, assignment, name, value):
        known = {**assignment, name: value}
        return all(
            test(*(known[other] for other in scope))
            for scope, test in self.constraints
            if name in scope and all(other in known for other in scope)
        )

    def brute_force(self):
        every = (dict(zip(self.declared, values)) for values in product(*self.declared.values()))
        return [
            candidate
            for candidate in every
            if all(test(*map(candidate.get, scope)) for scope, test in self.constraints)
        ]

    def consistent(self, assignment, domains):
        return {
            name: [value for value in values if self.is_consistent(assignment, name, value)]
            for name, values in domains.items()
            if name not in assignment
        }

    def domains(self, assignment, inference):
        """The unassigned variables' domains."""
        if inference == "none":
            return {name: values for name, values in self.start.items() if name not in assignment}
        domains = self.consistent(assignment, self.start)
        if inference == "arc":
            domains |= {name: [value] for name, value in assignment.items()}
            while self.revise(domains):
                pass
        return {name: domains[name] for name in self.start if name not in assignment}

    def revise(self, domains):
        before = dict(domains)
        for constraint in self.constraints:
            scope = constraint[0]
            arc = [c for c in self.constraints if set(c[0]) == set(scope)]
            together = arc if len(scope) == 2 else [constraint]
            rows = [dict(zip(scope, row)) for row in product(*map(domains.get, scope))]
            rows = [row for row in rows if all(test(*map(row.get, s)) for s, test in together)]
            for name in scope:
                domains[name] = [v for v in domains[name] if any(row[name] == v for row in rows)]
        return domains != before

    def search(self, inference, variable_order, value_order, assignment=None):
        """Yields ("assign" | "undo", variable, value) and ("solution", assignment, None)."""
        assignment = assignment or {}
        domains = self.domains(assignment, inference)
        if not domains:
            yield "solution", assignment, None
        if not domains or not all(domains.values()):
            return
        legal = self.consistent(assignment, domains)

        def rank(name):
            scopes = [scope for scope, _ in self.constraints if name in scope]
            degree = len({other for scope in scopes for other in scope if other in legal} - {name})
            return len(legal[name]) * ("mrv" in variable_order), -degree * (
                "degree" in variable_order
            )

        def values_left(value):
            return sum(map(len, self.consistent({**assignment, name: value}, legal).values()))

        name = min(legal, key=rank)
        for value in sorted(legal[name], key=lambda v: -values_left(v) * (value_order == "lcv")):
            yield "assign", name, value
            yield from self.search(
                inference, variable_order, value_order, {**assignment, name: value}
            )
            yield "undo", name, value
