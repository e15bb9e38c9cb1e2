// node draco.js FILE RINGS LEVEL writes a GLB of a Draco-compressed torus with normals and UVs, and prints
// its triangles and the best milliseconds that draco3d takes to decode it into arrays.
const draco3d = require("draco3d"), fs = require("fs");
const [file, rings, level] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];

function torus() {
	const sides = rings / 2, positions = [], normals = [], uvs = [], indices = [];
	for (let i = 0; i <= rings; i++) {
		for (let j = 0; j <= sides; j++) {
			const u = 2 * Math.PI * i / rings, v = 2 * Math.PI * j / sides, bump = 1 + 0.05 * Math.sin(31 * u) * Math.sin(17 * v);
			const normal = [Math.cos(u) * Math.cos(v), Math.sin(v), Math.sin(u) * Math.cos(v)];
			positions.push(3 * Math.cos(u) + bump * normal[0], bump * normal[1], 3 * Math.sin(u) + bump * normal[2]);
			normals.push(...normal);
			uvs.push(i / rings, j / sides);
			const a = i * (sides + 1) + j, b = a + sides + 1;
			if (i < rings && j < sides) indices.push(a, a + 1, b + 1, a, b + 1, b);
		}
	}
	return { positions, normals, uvs, indices };
}

function encode(m) {
	const { positions, normals, uvs, indices } = torus(), builder = new m.MeshBuilder(), mesh = new m.Mesh(), encoder = new m.Encoder();
	builder.AddFacesToMesh(mesh, indices.length / 3, new Uint32Array(indices));
	for (const [kind, values, size, bits] of [[m.POSITION, positions, 3, 14], [m.NORMAL, normals, 3, 10], [m.TEX_COORD, uvs, 2, 12]]) {
		builder.AddFloatAttributeToMesh(mesh, kind, values.length / size, size, new Float32Array(values));
		encoder.SetAttributeQuantization(kind, bits);
	}
	encoder.SetSpeedOptions(10 - level, 10 - level);
	const out = new m.DracoInt8Array(), length = encoder.EncodeMeshToDracoBuffer(mesh, out);
	return Int8Array.from({ length }, (_, i) => out.GetValue(i));
}

function decode(m, bytes) {
	const decoder = new m.Decoder(), mesh = new m.Mesh();
	if (!decoder.DecodeArrayToMesh(bytes, bytes.length, mesh).ok()) throw new Error("draco3d cannot decode it");
	const counts = { vertices: mesh.num_points(), triangles: mesh.num_faces() };
	const copyOut = (size, fill) => {
		const pointer = m._malloc(size);
		fill(size, pointer);
		m.HEAPU8.slice(pointer, pointer + size);
		m._free(pointer);
	};
	copyOut(12 * counts.triangles, (size, pointer) => decoder.GetTrianglesUInt32Array(mesh, size, pointer));
	for (let id = 0; id < 3; id++) {
		const attribute = decoder.GetAttributeByUniqueId(mesh, id);
		copyOut(4 * counts.vertices * attribute.num_components(),
			(size, pointer) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, m.DT_FLOAT32, size, pointer));
	}
	m.destroy(mesh);
	m.destroy(decoder);
	return counts;
}

function glb(bytes, { vertices, triangles }) {
	const attributes = { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, name = "KHR_draco_mesh_compression";
	const json = JSON.stringify({
		asset: { version: "2.0" }, extensionsUsed: [name], extensionsRequired: [name], nodes: [{ mesh: 0 }],
		meshes: [{ primitives: [{ attributes, indices: 3, extensions: { [name]: { bufferView: 0, attributes } } }] }],
		accessors: ["VEC3", "VEC3", "VEC2"].map(type => ({ type, componentType: 5126, count: vertices }))
			.concat({ type: "SCALAR", componentType: 5125, count: 3 * triangles }),
		bufferViews: [{ buffer: 0, byteLength: bytes.length }], buffers: [{ byteLength: bytes.length }],
	});
	const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
	const chunk = (kind, data, fill) => {
		const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, fill)]);
		return Buffer.concat([words(padded.length), Buffer.from(kind), padded]);
	};
	const body = Buffer.concat([chunk("JSON", Buffer.from(json), " "), chunk("BIN\0", Buffer.from(bytes.buffer), 0)]);
	return Buffer.concat([Buffer.from("glTF"), words(2, 12 + body.length), body]);
}

Promise.all([draco3d.createEncoderModule(), draco3d.createDecoderModule()]).then(([encoder, decoder]) => {
	const bytes = encode(encoder);
	let best = Infinity, counts;
	for (let run = 0; run < 3 + 1000 / rings; run++) {
		const start = performance.now();
		counts = decode(decoder, bytes);
		best = Math.min(best, performance.now() - start);
	}
	fs.writeFileSync(file, glb(bytes, counts));
	console.log(counts.triangles, best);
});
