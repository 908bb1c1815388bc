"""JuPedSim's side of the `jupedsim` benchmark.

The first line of input is the place, as JSON. For each further line, it simulates that many
seconds and prints the processor seconds that they took. JuPedSim runs its collision-free speed
model with every default, the time step included, and writes no output.
"""

import json
import sys
import time

import jupedsim as jps
import shapely


def largest(area: shapely.Geometry) -> shapely.Polygon:
    parts = [part for part in shapely.get_parts(area) if isinstance(part, shapely.Polygon)]
    return max(parts, key=lambda part: part.area)


def main() -> None:
    place = json.loads(input())
    outline, *holes = place["walkable"]
    walkable = shapely.Polygon(outline, holes)
    simulation = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=walkable)
    exits = [largest(shapely.Polygon(ring) & walkable.buffer(-0.01)) for ring in place["exits"]]
    stages = [simulation.add_exit_stage(area.convex_hull) for area in exits]
    journeys = [simulation.add_journey(jps.JourneyDescription([stage])) for stage in stages]

    start = largest(shapely.Polygon(place["start"]) & walkable)
    positions = jps.distribute_by_number(
        polygon=start,
        number_of_agents=place["people"],
        distance_to_agents=0.41,
        distance_to_polygon=0.21,
        seed=1,
    )
    for index, position in enumerate(positions):
        distances = [area.distance(shapely.Point(position)) for area in exits]
        own = distances.index(min(distances)) if place["by_nearest_exit"] else index % len(exits)
        simulation.add_agent(
            jps.CollisionFreeSpeedModelAgentParameters(
                position=position, journey_id=journeys[own], stage_id=stages[own]
            )
        )

    for seconds in sys.stdin:
        began = time.process_time()
        simulation.iterate(round(float(seconds) / simulation.delta_time()))
        print(time.process_time() - began, flush=True)


if __name__ == "__main__":
    main()
