"""Public instances of term projects, read from the folder `projects` in `CSPLAB_DATA`."""

from .packing import BinPacking, Coloring, Facilities, Knapsack
from .rosters import Nurses
from .schedules import FlexibleShop, JobShop, Project
from .tours import Fleet, Tour

_FILES = {
    Knapsack: "ks_200_0 ks_400_0",
    Tour: "tsp_100_3 tsp_200_2",
    Fleet: "vrp_16_3_1 vrp_22_4_1 vrp_51_5_1",
    Coloring: "gc_70_7",
    Facilities: "fl_50_6",
    FlexibleShop: "mk01.txt mk03.txt mk04.txt mk09.txt",
    Nurses: "Instance2.txt Instance3.txt Instance4.txt",
    BinPacking: "binpack1.txt",
    JobShop: "ft10 la21",
    Project: "j3013_1.sm",
}
PROJECTS = {
    name.partition(".")[0]: (kind, name) for kind, names in _FILES.items() for name in names.split()
}
