"""For each line of input, simulates that many seconds of counterflow, and prints the processor seconds that it took.

The scene is that of the `jupedsim` benchmark: a square at one person a square metre, half of them bound each way.
JuPedSim runs its collision-free speed model with every default, the time step included, and writes no output.
"""

import math
import random
import sys
import time

import jupedsim as jps

people = int(sys.argv[1])
side = math.isqrt(people)


def strip(west, east):
    return [(west, 0), (east, 0), (east, side), (west, side)]


simulation = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=strip(-50, side + 50))
exits = [simulation.add_exit_stage(strip(x, x + 1)) for x in (-50, side + 49)]
ways = [(simulation.add_journey(jps.JourneyDescription([stage])), stage) for stage in exits]
draw = random.Random(1)
for index in range(side * side):
    journey, stage = draw.choice(ways)
    position = tuple(cell + 0.5 + draw.uniform(-0.25, 0.25) for cell in divmod(index, side))
    simulation.add_agent(
        jps.CollisionFreeSpeedModelAgentParameters(position=position, journey_id=journey, stage_id=stage)
    )

for seconds in sys.stdin:
    start = time.process_time()
    simulation.iterate(round(float(seconds) / simulation.delta_time()))
    print(time.process_time() - start, flush=True)
