// `PathTracer`. Images on the GPU stay there, and all others pass through the host.
#include "hashlight/path_tracer.h"

#include <pybind11/stl.h>

#include <climits>

#include "python/call.h"
#include "python/parts/arrays.h"
#include "python/parts/bind.h"
#include "python/parts/mesh_scene.h"
#include "python/turn.h"
#include "python/values.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

/// What a `hashlight.PathTracer` wraps.
struct SharedTracer {
  SharedTracer(MeshScene scene, BackendChoice backend) : tracer(std::move(scene), backend) {}

  /// As `call_for`, in this thread's turn.
  void use(const py::object& task, const std::function<void()>& work) {
    call_for(task, [&](const Listeners& listeners) {
      const Turn turn(line, [&] { listeners.progress("waiting for the path tracer", 0); });
      tracer.set_progress(listeners.progress);
      work();
    });
  }

  PathTracer tracer;
  Line line;
};

std::unique_ptr<SharedTracer> new_tracer(const py::dict& members, const py::kwargs& given) {
  MeshScene scene = mesh_scene_from(members);
  const BackendChoice backend = backend_from(Keywords(given));
  std::unique_ptr<SharedTracer> shared;
  without_gil([&] { shared = std::make_unique<SharedTracer>(std::move(scene), backend); });
  return shared;
}

TraceOptions trace_options(const Keywords& keywords) {
  constexpr std::string_view kStrategies[] = {"lights", "bsdf", "mis"};
  TraceOptions options;
  keywords.read("samples_per_pixel", options.samples_per_pixel, 1, 1 << 24);
  keywords.read("seed", options.seed, 0, UINT32_MAX);
  keywords.read("bounces", options.bounces, 1, kMaxBounces);
  keywords.choose("strategy", options.strategy, kStrategies);
  keywords.read("show_environment", options.show_environment);
  keywords.read("aperture", options.aperture, 0, 1e9);
  keywords.read("focus_distance", options.focus_distance, 1e-9, 1e9);
  return options;
}

DeviceImage<Texel> device_image(const SharedTracer& shared, const Floats& floats) {
  if (shared.tracer.device().backend != "cuda") {
    throw py::value_error("this path tracer works on the CPU; give it arrays on the host");
  }
  const auto side = [&](int axis) {
    return static_cast<int>(std::min<py::ssize_t>(floats.shape[axis], INT_MAX));
  };
  return {side(1), side(0), reinterpret_cast<Texel*>(floats.data)};
}

/// A keyword's image, wherever it lies.
struct GivenImage {
  GivenImage(const SharedTracer& shared, const py::dict& given, const char* name)
      : arrays(given, name) {
    if (arrays.on_gpu()) {
      const auto [width, height, texels] = device_image(shared, arrays.input(name, {-1, -1, 4}));
      on_device = {width, height, texels};
    } else {
      on_host = image_from(Keywords(given), name);
    }
  }

  CallArrays arrays;
  DeviceImage<const Texel> on_device;
  LinearImage on_host;
};

py::dict describe_tracer(SharedTracer& shared, const py::object& task) {
  std::vector<Material> materials;
  std::vector<std::pair<int, int>> sizes;
  std::size_t faces = 0;
  shared.use(task, [&] {
    const MeshScene& scene = shared.tracer.host_scene();
    materials = scene.materials;
    for (const LinearImage& image : scene.textures) sizes.emplace_back(image.height, image.width);
    faces = scene.faces.size();
  });
  py::list members, shapes;
  for (const Material& material : materials) members.append(members_of(material));
  for (const auto& [height, width] : sizes) shapes.append(py::make_tuple(height, width, 4));
  const bool cuda = shared.tracer.device().backend == "cuda";
  return py::dict("gpu"_a = cuda ? py::object(py::int_(gpu_in_use())) : py::none(),
                  "materials"_a = members, "texture_shapes"_a = shapes, "faces"_a = faces);
}

py::dict copy_scene(SharedTracer& shared, const py::object& task) {
  MeshScene scene;
  shared.use(task, [&] { scene = shared.tracer.scene(); });
  return members_of(std::move(scene));
}

void set_material(SharedTracer& shared, const py::object& task, std::size_t index,
                  const py::dict& members) {
  const Material material = material_from(members);
  shared.use(task, [&] { shared.tracer.set_material(index, material); });
}

void set_texture(SharedTracer& shared, const py::object& task, std::size_t index,
                 const py::kwargs& given) {
  GivenImage texture(shared, given, "texture");
  shared.use(task, [&] {
    if (texture.arrays.on_gpu())
      return shared.tracer.set_texture_on_device(index, texture.on_device);
    shared.tracer.set_texture(index, std::move(texture.on_host));
  });
}

void set_environment(SharedTracer& shared, const py::object& task, const py::kwargs& given) {
  LinearImage map = image_from(Keywords(given), "environment");
  shared.use(task, [&] { shared.tracer.set_environment(std::move(map)); });
}

void set_medium(SharedTracer& shared, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  std::optional<Medium> medium;
  if (!given.empty()) {
    medium = {vector_from(keywords, "absorption"), vector_from(keywords, "scattering"),
              vectors_from<Bounds3>(keywords, "bounds", {2, 3}).front()};
  }
  shared.use(task, [&] { shared.tracer.set_medium(medium); });
}

void move_vertices(SharedTracer& shared, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  std::vector<Vec3> positions, normals;
  if (keywords.has("positions")) positions = vectors_from<Vec3>(keywords, "positions", {-1, 3});
  if (keywords.has("normals")) normals = vectors_from<Vec3>(keywords, "normals", {-1, 3});
  const bool stay = !keywords.has("positions");
  shared.use(task, [&] {
    shared.tracer.move_vertices(stay ? shared.tracer.host_scene().positions : positions, normals);
  });
}

py::object trace_forward(SharedTracer& shared, const py::object& task, const py::dict& members,
                         const py::kwargs& given) {
  const Keywords keywords(given);
  const Camera camera = camera_from(members);
  const TraceOptions options = trace_options(keywords);
  if (!keywords.has("out")) {
    LinearImage picture;
    shared.use(task, [&] { picture = shared.tracer.forward(camera, options); });
    return array_of(std::move(picture));
  }
  CallArrays arrays(given, "out");
  if (!arrays.on_gpu()) throw py::value_error("out must be an array on the GPU, or None");
  const DeviceImage<Texel> picture = device_image(
      shared, arrays.output("out", {camera.intrinsics.height, camera.intrinsics.width, 4}));
  shared.use(task, [&] { shared.tracer.forward_on_device(camera, picture, options); });
  return keywords["out"];
}

py::dict trace_backward(SharedTracer& shared, const py::object& task, const py::dict& members,
                        const py::kwargs& given) {
  const Camera camera = camera_from(members);
  const TraceOptions options = trace_options(Keywords(given));
  GivenImage pixels(shared, given, "pixel_gradient");
  std::vector<DeviceImage<Texel>> on_device;
  if (pixels.arrays.on_gpu()) {
    const py::object shapes = describe_tracer(shared, task)["texture_shapes"];
    for (const py::handle shape : shapes) {
      on_device.push_back(device_image(shared, pixels.arrays.new_output(shape.cast<Shape>())));
    }
  }
  SceneGradient gradient;
  shared.use(task, [&] {
    gradient = pixels.arrays.on_gpu()
                   ? shared.tracer.backward_on_device(camera, pixels.on_device, on_device, options)
                   : shared.tracer.backward(camera, pixels.on_host, options);
  });

  py::list materials, textures = pixels.arrays.outputs();
  for (const auto& [albedo, emission, roughness, metalness] : gradient.materials) {
    materials.append(py::make_tuple(array_of(albedo), array_of(emission), roughness, metalness));
  }
  for (LinearImage& texture : gradient.textures) textures.append(array_of(std::move(texture)));
  return py::dict("materials"_a = materials, "textures"_a = textures,
                  "environment"_a = array_of(std::move(gradient.environment)),
                  "absorption"_a = array_of(gradient.absorption),
                  "scattering"_a = array_of(gradient.scattering));
}

py::tuple trace_geometry(SharedTracer& shared, const py::object& task, const py::dict& members,
                         const py::kwargs& given) {
  const Keywords keywords(given);
  const Camera camera = camera_from(members);
  const TraceOptions options = trace_options(keywords);
  GeometryTerms terms;
  keywords.read("interior", terms.interior);
  keywords.read("silhouettes", terms.silhouettes);
  keywords.read("shadows", terms.shadows);
  const GivenImage pixels(shared, given, "pixel_gradient");
  GeometryGradient gradient;
  shared.use(task, [&] {
    gradient = pixels.arrays.on_gpu()
                   ? shared.tracer.geometry_on_device(camera, pixels.on_device, options, terms)
                   : shared.tracer.geometry(camera, pixels.on_host, options, terms);
  });
  const Shape shape{std::ssize(gradient.positions), 3};
  return py::make_tuple(to_numpy<float>(std::move(gradient.positions), shape),
                        array_of(std::move(gradient.normals)));
}

py::tuple read_mesh(const py::kwargs& given) {
  const std::filesystem::path file = Keywords(given).path("path");
  LoadedMesh mesh;
  without_gil([&] { mesh = load_mesh_file(file); });
  py::list warnings;
  for (const std::string& warning : mesh.warnings) warnings.append(to_str(warning));
  return py::make_tuple(members_of(std::move(mesh.scene)), warnings);
}

py::array read_environment(const py::kwargs& given) {
  const std::filesystem::path file = Keywords(given).path("path");
  LinearImage map;
  without_gil([&] { map = load_environment(file); });
  return array_of(std::move(map));
}

}  // namespace

void bind_path_tracer(py::module_& module) {
  py::class_<SharedTracer>(module, "Tracer")
      .def(py::init(&new_tracer))
      .def("__reduce__", refuse_pickle("a path tracer cannot be pickled; pickle its scene"))
      .def("describe", describe_tracer)
      .def("scene", copy_scene)
      .def("set_material", set_material)
      .def("set_texture", set_texture)
      .def("set_environment", set_environment)
      .def("set_medium", set_medium)
      .def("move_vertices", move_vertices)
      .def("forward", trace_forward)
      .def("backward", trace_backward)
      .def("geometry", trace_geometry);
  module.def("read_mesh", read_mesh);
  module.def("read_environment", read_environment);
}

}  // namespace hashlight::python
