// Assimp gets the file's nodes and meshes, with attributes in floats, and each mesh's index for its
// name.
#include "model/gltf_accessor.h"

#include <stdlib.h>
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

// glTF keeps OpenGL's numbers.
enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

// What is needed of a primitive once Assimp has made a mesh of it.
typedef struct Primitive {
    size_t material, index_count;
    bool colors_lack_alpha;
} Primitive;

typedef LIST(Primitive) Primitives;

typedef struct Rewrite {
    Gltf file;
    Primitives *meshes;
    struct {
        size_t index, texcoord_set;
        bool is_added;
    } * materials; // the last is the default
    Text floats;   // a further buffer, for the attributes that were not plain floats
    size_t view_count;
} Rewrite;

static void keep_only(cJSON *object, const char *keys) {
    for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL, *next; member;
         member = next) {
        next = member->next;
        if (!string_has_word(keys, member->string))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
    }
}

static void set_member(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
}

// Assimp takes the bytes of whole numbers for those of floats, and misplaces sparse entries.
static void convert_to_floats(Rewrite *rewrite, cJSON *accessor, GltfValues values) {
    Gltf *gltf = &rewrite->file;
    size_t start = rewrite->floats.length;
    gltf_append_floats(gltf, accessor, values, &rewrite->floats);
    if (gltf->has_failed)
        return;
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", (double)gltf->lists[GLTF_BUFFERS].count);
    cJSON_AddNumberToObject(view, "byteOffset", (double)start);
    cJSON_AddNumberToObject(view, "byteLength", (double)(rewrite->floats.length - start));
    if (!rewrite->view_count)
        set_member(gltf->root, "bufferViews", cJSON_CreateArray());
    cJSON_AddItemToArray(gltf_member(gltf->root, "bufferViews"), view);
    keep_only(accessor, " type count ");
    cJSON_AddNumberToObject(accessor, "componentType", GLTF_FLOAT);
    cJSON_AddNumberToObject(accessor, "bufferView", (double)rewrite->view_count++);
}

static bool is_converted(const Rewrite *rewrite, const cJSON *accessor) {
    double view = cJSON_GetNumberValue(gltf_member(accessor, "bufferView"));
    return view >= (double)rewrite->file.lists[GLTF_BUFFER_VIEWS].count &&
           view < (double)rewrite->view_count;
}

static void prepare_attributes(Rewrite *rewrite, const cJSON *attributes, size_t count,
                               bool is_compressed) {
    Gltf *gltf = &rewrite->file;
    for (const cJSON *item = attributes->child; item && !gltf->has_failed; item = item->next) {
        const char *name = item->string;
        cJSON *accessor = gltf_follow(gltf, attributes, name, GLTF_ACCESSORS);
        size_t components = gltf_components(accessor);
        bool is_color = string_equals(name, "COLOR_0");
        size_t wanted = string_equals(name, "TEXCOORD_0")                                 ? 2
                        : string_equals(name, "TANGENT") || (is_color && components == 4) ? 4
                                                                                          : 3;
        if (gltf_whole(gltf, accessor, "count", 0) != count || components != wanted)
            gltf_fail(gltf, "a primitive's %s is not %zu vectors of %zu numbers", name, count,
                      wanted);
        if (is_converted(rewrite, accessor))
            continue;
        GltfValues values = gltf_values(gltf, accessor, name);
        bool is_float = values.type == GLTF_FLOAT;
        if (is_compressed && !is_float && !is_color)
            gltf_fail(gltf, "a compressed %s of whole numbers is unsupported", name);
        if (!gltf->has_failed && !is_compressed &&
            (!is_float || !values.bytes || gltf_member(accessor, "sparse")))
            convert_to_floats(rewrite, accessor, values);
    }
}

static void choose_attributes(Rewrite *rewrite, cJSON *attributes, size_t texcoord_set) {
    const char *name = arena_format(&rewrite->file.reading->scratch, "TEXCOORD_%zu", texcoord_set);
    cJSON *texcoords = cJSON_IsObject(attributes)
                           ? cJSON_DetachItemFromObjectCaseSensitive(attributes, name)
                           : NULL;
    keep_only(attributes, " POSITION NORMAL TANGENT COLOR_0 ");
    if (texcoords)
        cJSON_AddItemToObject(attributes, "TEXCOORD_0", texcoords);
}

// Once strips, fans and loops are taken apart.
static size_t count_indices(Gltf *gltf, const cJSON *primitive, size_t count) {
    const cJSON *accessor = gltf_follow(gltf, primitive, "indices", GLTF_ACCESSORS);
    if (accessor)
        count = gltf_values(gltf, accessor, "indices").count;
    size_t mode = gltf_whole(gltf, primitive, "mode", TRIANGLES);
    size_t corners = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3;
    if (mode > TRIANGLE_FAN || count < corners)
        gltf_fail(gltf, "a primitive of mode %zu cannot be made of %zu vertices", mode, count);
    if (mode == POINTS || mode == LINES || mode == TRIANGLES)
        return count - count % corners;
    return corners * (mode == LINE_LOOP ? count : count + 1 - corners);
}

static Primitive prepare_primitive(Rewrite *rewrite, cJSON *json) {
    Gltf *gltf = &rewrite->file;
    const cJSON *material = gltf_follow(gltf, json, "material", GLTF_MATERIALS);
    size_t slot =
        material ? gltf_whole(gltf, json, "material", 0) : gltf->lists[GLTF_MATERIALS].count;
    if (!rewrite->materials[slot].is_added) {
        rewrite->materials[slot].is_added = true;
        rewrite->materials[slot].index = gltf->reading->model->materials.count;
        rewrite->materials[slot].texcoord_set = gltf_add_material(gltf, material);
    }
    cJSON *attributes = gltf_member(json, "attributes");
    const cJSON *draco = gltf_extension(json, DRACO);
    choose_attributes(rewrite, attributes, rewrite->materials[slot].texcoord_set);
    choose_attributes(rewrite, gltf_member(draco, "attributes"),
                      rewrite->materials[slot].texcoord_set);
    const cJSON *positions = gltf_follow(gltf, attributes, "POSITION", GLTF_ACCESSORS);
    size_t count = gltf_whole(gltf, positions, "count", 0);
    if (positions)
        prepare_attributes(rewrite, attributes, count, draco != NULL);
    else
        gltf_fail(gltf, "a primitive has no POSITION");
    Primitive primitive = {
        rewrite->materials[slot].index, count_indices(gltf, json, count),
        gltf_components(gltf_follow(gltf, attributes, "COLOR_0", GLTF_ACCESSORS)) == 3};
    keep_only(json, " attributes indices mode extensions ");
    return primitive;
}

static void note_morphing(Gltf *gltf, const cJSON *owner) {
    const cJSON *weights = gltf_member(owner, "weights");
    for (const cJSON *weight = weights ? weights->child : NULL; weight; weight = weight->next) {
        if (weight->valuedouble != 0)
            reading_note_unsupported(gltf->reading, "morph target weights");
    }
}

static void prepare_mesh(Rewrite *rewrite, size_t index) {
    Gltf *gltf = &rewrite->file;
    Arena *scratch = &gltf->reading->scratch;
    cJSON *mesh = gltf->lists[GLTF_MESHES].items[index];
    const cJSON *primitives = gltf_member(mesh, "primitives");
    for (cJSON *item = primitives ? primitives->child : NULL; item && !gltf->has_failed;
         item = item->next) {
        Primitive primitive = prepare_primitive(rewrite, item);
        *LIST_PUSH(scratch, &rewrite->meshes[index]) = primitive;
    }
    note_morphing(gltf, mesh);
    keep_only(mesh, " primitives ");
    cJSON_AddStringToObject(mesh, "name", arena_format(scratch, "%zu", index));
}

static void prepare_node(Gltf *gltf, cJSON *node) {
    float unused[16] = {0};
    gltf_numbers(gltf, node, "matrix", unused, 16);
    gltf_numbers(gltf, node, "translation", unused, 3);
    gltf_numbers(gltf, node, "rotation", unused, 4);
    gltf_numbers(gltf, node, "scale", unused, 3);
    gltf_follow(gltf, node, "mesh", GLTF_MESHES);
    if (gltf_member(node, "skin"))
        reading_note_unsupported(gltf->reading,
                                 "skinning (the mesh keeps the pose that it was made in)");
    note_morphing(gltf, node);
    keep_only(node, " children mesh matrix translation rotation scale ");
}

// With one parent each, the nodes of a scene can neither loop nor multiply.
static void claim_nodes(Gltf *gltf, const cJSON *parent, const char *key, bool *has_parent) {
    const cJSON *list = gltf_member(parent, key);
    size_t count = gltf->lists[GLTF_NODES].count;
    if (list && !cJSON_IsArray(list))
        gltf_fail(gltf, "a \"%s\" is not a list", key);
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        double index = cJSON_GetNumberValue(item);
        if (!(index >= 0 && index < (double)count && index == item->valueint))
            gltf_fail(gltf, "an entry of \"%s\" is %g, and there are %zu nodes", key, index, count);
        else if (has_parent[item->valueint])
            gltf_fail(gltf, "node %d is in the tree of nodes more than once", item->valueint);
        else
            has_parent[item->valueint] = true;
    }
}

static void prepare_nodes(Gltf *gltf) {
    bool *has_parent = ARENA_NEW(&gltf->reading->scratch, bool, gltf->lists[GLTF_NODES].count);
    for (size_t i = 0; i < gltf->lists[GLTF_NODES].count; i++) {
        prepare_node(gltf, gltf->lists[GLTF_NODES].items[i]);
        claim_nodes(gltf, gltf->lists[GLTF_NODES].items[i], "children", has_parent);
    }
    if (!gltf->lists[GLTF_SCENES].count)
        gltf_fail(gltf, "it has no scene to draw");
    if (!gltf_member(gltf->root, "scene"))
        cJSON_AddNumberToObject(gltf->root, "scene", 0);
    claim_nodes(gltf, gltf_follow(gltf, gltf->root, "scene", GLTF_SCENES), "nodes", has_parent);
}

static bool import_rewritten(Rewrite *rewrite) {
    Gltf *gltf = &rewrite->file;
    Arena *scratch = &gltf->reading->scratch;
    size_t count = gltf->lists[GLTF_BUFFERS].count;
    Source *files = ARENA_NEW(scratch, Source, count + 2);
    memcpy(files + 1, gltf->buffers, count * sizeof *files);
    files[count + 1] = (Source){.bytes = rewrite->floats.data, .size = rewrite->floats.length};
    cJSON *buffers = cJSON_CreateArray();
    for (size_t i = 1; i < count + 2; i++) {
        files[i].path = arena_format(scratch, "%zu.bin", i);
        cJSON *buffer = cJSON_CreateObject();
        cJSON_AddStringToObject(buffer, "uri", files[i].path);
        cJSON_AddNumberToObject(buffer, "byteLength", (double)files[i].size);
        cJSON_AddItemToArray(buffers, buffer);
    }
    set_member(gltf->root, "buffers", buffers);
    keep_only(gltf->root,
              " asset scene scenes nodes meshes accessors bufferViews buffers extensionsUsed ");
    const char *json = arena_adopt(scratch, memory_require(cJSON_PrintUnformatted(gltf->root)));
    files[0] = (Source){.path = "model.gltf", .bytes = json, .size = strlen(json)};
    return !gltf->has_failed && reading_import(gltf->reading, files, count + 2);
}

// Assimp names it MESH, or MESH-PRIMITIVE.
static bool complete_mesh(const Rewrite *rewrite, ImportedMesh *mesh) {
    char *rest = NULL;
    size_t index = strtoul(mesh->facts.name, &rest, 10);
    size_t part = *rest ? strtoul(rest + 1, NULL, 10) : 0;
    const uint32_t *counts = mesh->facts.index_counts;
    const Primitive *primitive =
        index < rewrite->file.lists[GLTF_MESHES].count && part < rewrite->meshes[index].count
            ? &rewrite->meshes[index].items[part]
            : NULL;
    if (!primitive || (size_t)counts[0] + counts[1] + counts[2] != primitive->index_count)
        return reading_error(rewrite->file.reading, "mesh %zu has an index past its last vertex",
                             index);
    mesh->material = primitive->material;
    for (size_t i = 0; primitive->colors_lack_alpha && i < mesh->facts.vertex_count; i++)
        mesh->vertices[i].color[3] = 1;
    return true;
}

static bool rewrite_and_import(Rewrite *rewrite) {
    Gltf *gltf = &rewrite->file;
    ModelReading *reading = gltf->reading;
    rewrite->meshes = ARENA_NEW(&reading->scratch, Primitives, gltf->lists[GLTF_MESHES].count);
    rewrite->materials = arena_alloc(&reading->scratch, gltf->lists[GLTF_MATERIALS].count + 1,
                                     sizeof *rewrite->materials);
    rewrite->view_count = gltf->lists[GLTF_BUFFER_VIEWS].count;
    prepare_nodes(gltf);
    if (cJSON_GetArraySize(gltf_member(gltf->root, "animations")))
        reading_note_unsupported(reading, "animations");
    for (size_t i = 0; i < gltf->lists[GLTF_MESHES].count; i++)
        prepare_mesh(rewrite, i);
    bool ok = !gltf->has_failed && import_rewritten(rewrite);
    for (size_t i = 0; ok && i < reading->scene.meshes.count; i++)
        ok = complete_mesh(rewrite, &reading->scene.meshes.items[i]);
    return ok;
}

bool gltf_read(ModelReading *reading) {
    Rewrite rewrite = {0};
    reading->model->is_linear = true;
    bool ok = gltf_open(&rewrite.file, reading) && rewrite_and_import(&rewrite);
    cJSON_Delete(rewrite.file.root);
    text_finish(&rewrite.floats);
    return ok;
}
