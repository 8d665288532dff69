"""Results as text: tables, reports and scripts."""

PLOTS = {
    "all": "All plots",
    "boundary": "Decision boundary",
    "surface": "Loss surface",
    "convergence": "Convergence",
    "step": "Line search",
    "odds": "Odds ratios",
    "sweep": "Sweep",
    "path": "λ path",
    "roc": "ROC curve",
    "calibration": "Calibration",
    "margins": "Loss against margin",
}
TABLES = {"points": "Points with predictions", "coefficients": "Coefficients", "iterates": "Iterates", "sweep": "Sweep"}
