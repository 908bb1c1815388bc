"""Prints the processor seconds that JuPedSim takes for one simulated second of counterflow.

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

steps_a_second = round(1 / simulation.delta_time())
simulation.iterate(steps_a_second)
start = time.process_time()
simulation.iterate(2 * steps_a_second)
print((time.process_time() - start) / 2)
