#include "nets/models.h"

#include "base/spelling.h"
#include "io/cache.h"

#include <string.h>

#define IMAGENET_COLOURS .mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}
#define TORCHVISION_INPUT                                                                                    \
    { .side = 224, .filter = FILTER_BILINEAR, .short_side = 256, IMAGENET_COLOURS }
#define TIMM_A1_INPUT                                                                                        \
    { .side = 224, .filter = FILTER_BICUBIC, .short_side = 235, IMAGENET_COLOURS }

/* An architecture's first model is its default. */
static const Pretrained models[] = {
    {"alexnet.tv_in1k", "alexnet", "torchvision; Krizhevsky (2014)", "BSD-3-Clause", 244,
     .original = {"https://download.pytorch.org/models/alexnet-owt-7be5be79.pth",
                  "7be5be791159472b1fbf3c69796f7cb30dca7ad8466c2df70058c37116cdee02"},
     .preprocessing = TORCHVISION_INPUT},
    {"vgg19.tv_in1k", "vgg19", "torchvision; Simonyan & Zisserman (2015)", "BSD-3-Clause", 575,
     .hub = {"timm/vgg19.tv_in1k", "main", "model.safetensors"},
     .original = {"https://download.pytorch.org/models/vgg19-dcbb9e9d.pth",
                  "dcbb9e9dad569fff7a846263a77324fc34978fea2bfb039c012d710e1776ae44"},
     .preprocessing = TORCHVISION_INPUT},
    {"resnet18.tv_in1k", "resnet18", "torchvision; He et al. (2016)", "BSD-3-Clause", 47,
     .hub = {"timm/resnet18.tv_in1k", "bbd144b3e5565108aad885f145491d11bc6ce807", "model.safetensors",
             "694f673df6520a3158624e8a89af086f59923ee4cd7436fe5bc3bc71d295ad81"},
     .preprocessing = TORCHVISION_INPUT},
    {"resnet18.a1_in1k", "resnet18", "timm; Wightman et al. (2021)", "Apache-2.0", 47,
     .hub = {"timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf", "model.safetensors",
             "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
     .preprocessing = TIMM_A1_INPUT},
    {"resnet50.tv_in1k", "resnet50", "torchvision; He et al. (2016)", "BSD-3-Clause", 102,
     .hub = {"timm/resnet50.tv_in1k", "78f3ecfdb38e06d9b8397f662e7ab8fee96026fa", "model.safetensors",
             "5d061a3c593d795bfe682d9b152bafbcf550579873492def3515b46db1189888"},
     .preprocessing = TORCHVISION_INPUT},
    {"resnet50.a1_in1k", "resnet50", "timm; Wightman et al. (2021)", "Apache-2.0", 102,
     .hub = {"timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", "model.safetensors",
             "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"},
     .preprocessing = TIMM_A1_INPUT},
    {"vit-base-patch16-224", "vit", "Google; Dosovitskiy et al. (2021)", "Apache-2.0", 346,
     .hub = {"google/vit-base-patch16-224", "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3", "model.safetensors",
             "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d"},
     .preprocessing = {224, FRAMING_PAD, FILTER_BILINEAR, 224, {0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}}},
    /* Its tensors have OpenCLIP's names: visual.conv1.weight, visual.transformer.resblocks.0.attn... */
    {"vit_base_patch32_clip_224.openai", "clip", "OpenAI; Radford et al. (2021)", "Apache-2.0", 605,
     .hub = {"timm/vit_base_patch32_clip_224.openai", "a6f597a30f7b82c51704746581f9a4e41421e878",
             "open_clip_model.safetensors",
             "e6d1bd7789aa45192b3bf90570a789b478bae1b74ebcce7eddd908e83a2b7c31"},
     .preprocessing = {224,
                       FRAMING_PAD,
                       FILTER_BICUBIC,
                       224,
                       {0.48145466F, 0.4578275F, 0.40821073F},
                       {0.26862954F, 0.26130258F, 0.27577711F}}},
};

const Pretrained *pretrained_at(size_t index) {
    return index < G_N_ELEMENTS(models) ? &models[index] : NULL;
}

const Pretrained *pretrained_named(const char *name, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Pretrained *model = models; model < models + G_N_ELEMENTS(models); model++) {
        if (g_ascii_strcasecmp(name, model->name) == 0 ||
            g_ascii_strcasecmp(name, model->architecture) == 0 ||
            (model->hub.repository && g_ascii_strcasecmp(name, model->hub.repository) == 0))
            return model;
        if (model == models || !g_str_equal(model[-1].architecture, model->architecture))
            g_ptr_array_add(known, (char *)model->architecture);
        g_ptr_array_add(known, (char *)model->name);
    }
    g_autofree char *advice = spelling_advice(name, known);
    tercet_fail(error, TERCET_ERROR_USAGE, "there is no model \"%s\"; %s", name, advice);
    return NULL;
}

static bool published_with(const Pretrained *model, const Sha256 *hash) {
    return g_strcmp0(hash->hex, model->hub.sha256) == 0 || g_strcmp0(hash->hex, model->original.sha256) == 0;
}

const Pretrained *pretrained_with_hash(const Sha256 *hash) {
    for (const Pretrained *model = models; model < models + G_N_ELEMENTS(models); model++)
        if (published_with(model, hash))
            return model;
    return NULL;
}

char *pretrained_cache_path(const Pretrained *model) {
    g_autofree char *part = g_strdup_printf("models/%s.weights", model->name);
    return cache_path(part);
}

/* The folder that a variable names, or else its usual place in the user's cache folder. */
static char *foreign_home(const char *variable, const char *usual) {
    const char *chosen = environment_value(variable);
    return chosen ? g_strdup(chosen) : g_build_filename(g_get_user_cache_dir(), usual, NULL);
}

static char *hugging_face_cache(void) {
    g_autofree char *home = foreign_home("HF_HOME", "huggingface");
    const char *chosen = environment_value("HF_HUB_CACHE");
    return chosen ? g_strdup(chosen) : g_build_filename(home, "hub", NULL);
}

static char *pytorch_cache(void) {
    g_autofree char *home = foreign_home("TORCH_HOME", "torch");
    return g_build_filename(home, "hub", "checkpoints", NULL);
}

char **pretrained_foreign_caches(void) {
    char *const folders[] = {hugging_face_cache(), pytorch_cache(), NULL};
    return g_memdup2(folders, sizeof folders);
}

static char *hugging_face_path(const Pretrained *model) {
    if (!model->hub.repository)
        return NULL;
    g_autofree char *cache = hugging_face_cache();
    g_autoptr(GString) name = g_string_append(g_string_new("models/"), model->hub.repository);
    g_string_replace(name, "/", "--", 0);
    g_autofree char *folder = g_build_filename(cache, name->str, NULL), *commit = NULL;
    g_autofree char *branch = g_build_filename(folder, "refs", model->hub.revision, NULL);
    g_file_get_contents(branch, &commit, NULL, NULL);
    return g_build_filename(folder, "snapshots", commit ? commit : model->hub.revision, model->hub.file,
                            NULL);
}

static char *pytorch_path(const Pretrained *model) {
    if (!model->original.url)
        return NULL;
    g_autofree char *cache = pytorch_cache();
    return g_build_filename(cache, strrchr(model->original.url, '/'), NULL);
}

char *pretrained_find(const Pretrained *model) {
    char *(*const places[])(const Pretrained *) = {pretrained_cache_path, hugging_face_path, pytorch_path};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = places[i](model);
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool find_preprocessing(ModelFile *file, const Pretrained *usual, GError **error) {
    /* torchvision's ViT, unlike the others, was trained on ImageNet's colours. */
    file->preprocessing = file->model ? file->model->preprocessing
                          : weights_shape(file->weights, "conv_proj.weight")
                              ? (Preprocessing)TORCHVISION_INPUT
                              : usual->preprocessing;
    bool found = file->model != NULL;
    if (!preprocessing_from_metadata(file->weights, &file->preprocessing, &found, error) ||
        (!found &&
         !preprocessing_from_folder(file->weights, usual->architecture, &file->preprocessing, &found, error)))
        return false;
    file->preprocessing_assumed = !found;
    return true;
}

ModelFile *model_file_open(const char *path, const char *architecture, GError **error) {
    g_autoptr(ModelFile) file = g_new0(ModelFile, 1);
    const Pretrained *usual = pretrained_named(architecture, error);
    if (!usual || !(file->weights = weights_open(path, error)) || !weights_hash(path, &file->sha256, error))
        return NULL;
    file->model = pretrained_with_hash(&file->sha256);
    if (file->model && !g_str_equal(file->model->architecture, usual->architecture)) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s holds the weights of %s, not of %s", path,
                    file->model->architecture, usual->architecture);
        return NULL;
    }
    return find_preprocessing(file, usual, error) ? g_steal_pointer(&file) : NULL;
}

/* Where the catalogue has no hash for the hub's file, one is recorded beside it when it is pulled; Hugging
 * Face's cache links to a file that is named by its hash. */
static bool matches_record(const char *path, const Sha256 *hash) {
    g_autofree char *record_path = g_strconcat(path, PRETRAINED_RECORD_SUFFIX, NULL), *record = NULL;
    if (!g_file_get_contents(record_path, &record, NULL, NULL))
        record = g_file_read_link(path, NULL);
    return record && strstr(record, hash->hex);
}

ModelFile *model_file_open_pretrained(const char *path, const Pretrained *model, GError **error) {
    g_autoptr(ModelFile) file = g_new0(ModelFile, 1);
    *file = (ModelFile){.model = model, .preprocessing = model->preprocessing};
    if (!weights_hash(path, &file->sha256, error))
        return NULL;
    const bool unpinned = model->hub.repository && !model->hub.sha256;
    if (!published_with(model, &file->sha256) && !(unpinned && matches_record(path, &file->sha256))) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s is damaged: its checksum is not that of %s", path,
                    model->name);
        return NULL;
    }
    return (file->weights = weights_open(path, error)) ? g_steal_pointer(&file) : NULL;
}

void model_file_free(ModelFile *file) {
    if (file)
        weights_free(file->weights);
    g_free(file);
}
