// crowd.lua for three.js, which only poses: mixers, world matrices and skeletons. THREE is its package's folder.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(`${process.env.THREE}/${path}`));
const { AnimationMixer, Scene } = await load("build/three.module.js");
const { GLTFLoader } = await load("examples/jsm/loaders/GLTFLoader.js");
const { clone } = await load("examples/jsm/utils/SkeletonUtils.js");
const [path, clip, count] = process.argv.slice(2);
const ROUNDS = 10, FRAMES = 5;

const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: async () => null }));
const model = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const world = new Scene(), mixers = [], skeletons = new Set();
for (let i = 1; i <= count; i++) {
	const figure = clone(model.scene), mixer = new AnimationMixer(figure);
	figure.position.x = i;
	mixer.clipAction(model.animations[clip - 1]).play().time = i * 0.013;
	figure.traverse((node) => node.skeleton && skeletons.add(node.skeleton));
	world.add(figure);
	mixers.push(mixer);
}

let best = Infinity;
for (let round = 0; round < ROUNDS; round++) {
	const start = performance.now();
	for (let frame = 0; frame < FRAMES; frame++) {
		for (const mixer of mixers) mixer.update(1 / 60);
		world.updateMatrixWorld();
		for (const skeleton of skeletons) skeleton.update();
	}
	best = Math.min(best, performance.now() - start);
}
console.log(best / FRAMES);
