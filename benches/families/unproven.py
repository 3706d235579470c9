"""Problems too large to count on a proof, so that what matters is the best value at the cap."""

from .optima import Exams, JobShop, Tour

UNPROVEN = {
    "exams-40": (Exams, 40, 12, 4, 0.3),
    "job-shop-15x15": (JobShop, 15, 15),
    "tour-100": (Tour, 100),
}
