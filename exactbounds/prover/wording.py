"""The kernel's terms and goals as trees that a reader knows: binomials, sums with limits."""


def goal_text(goal):
    return f"{goal.terms} {goal.relation} 0 on {sorted(goal.domain.rows)} {goal.domain.facts} {goal.domain.solved}"
