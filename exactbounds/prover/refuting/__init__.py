"""Where a claim fails, and what would repair it. Points are judged by the evaluator alone."""
