// node time_bake.mjs FILE CELL RADIUS HEIGHT CLIMB
// FILE is the corners of triangles as 32-bit floats, with Y up. Prints the seconds of each of three bakes by Recast.
import { readFileSync } from "node:fs";
import { init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

const [file, ...sizes] = process.argv.slice(2);
const [cell, radius, height, climb] = sizes.map(Number);
const LAYER = 0.05;
const positions = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
const indices = Uint32Array.from({ length: positions.length / 3 }, (_, number) => number);
const player = {
  cs: cell,
  ch: LAYER,
  walkableRadius: Math.round(radius / cell),
  walkableHeight: Math.round(height / LAYER),
  walkableClimb: Math.round(climb / LAYER),
  walkableSlopeAngle: 50,
};

await init();
const seconds = [0, 1, 2].map(() => {
  const start = performance.now();
  const { navMesh, error } = generateSoloNavMesh(positions, indices, player);
  if (!navMesh) throw new Error(error);
  navMesh.destroy();
  return (performance.now() - start) / 1000;
});
console.log(JSON.stringify(seconds));
