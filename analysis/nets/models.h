/* The pretrained models that Tercet knows by name, and what belongs to a file of weights. */
#pragma once
#include "nets/preprocessing.h"
#include "nets/weights_hash.h"

typedef struct {
    const char *name;         /* such as resnet18.tv_in1k */
    const char *architecture; /* see architecture_named */
    const char *credit, *licence;
    unsigned megabytes;
    /* On Hugging Face, if `repository` is set. Where `sha256` is NULL, the hub's own checksum is trusted. */
    struct {
        const char *repository, *revision, *file, *sha256;
    } hub;
    /* The same numbers as their publisher offers them, if `url` is set. */
    struct {
        const char *url, *sha256;
    } original;
    Preprocessing preprocessing;
} Pretrained;

/* NULL past the last. */
const Pretrained *pretrained_at(size_t index);
/* An architecture's name stands for its default model. The error suggests names. */
const Pretrained *pretrained_named(const char *name, GError **error);
/* The model whose published file has this hash, or NULL. */
const Pretrained *pretrained_with_hash(const Sha256 *hash);

/* Where the model lies in Tercet's cache once it has been pulled or added. */
char *pretrained_cache_path(const Pretrained *model);
/* With this added, the path of a file that holds the hash with which it arrived. */
#define PRETRAINED_RECORD_SUFFIX ".sha256"
/* That path if the file is there, or else one in the cache of Hugging Face or PyTorch, or else NULL. */
char *pretrained_find(const Pretrained *model);
/* The folders of those two, which need not exist. Free them with g_strfreev. */
char **pretrained_foreign_caches(void);

typedef struct {
    Weights *weights;
    Sha256 sha256;           /* of the file */
    const Pretrained *model; /* NULL for weights that Tercet does not know */
    Preprocessing preprocessing;
    bool preprocessing_assumed; /* nothing says what it is, so it is the architecture's usual one */
} ModelFile;

/* A user's own file. Its preprocessing comes from the first of these that there is: its metadata, a known
 * model with its hash, a configuration beside it, and the architecture's usual values. */
ModelFile *model_file_open(const char *path, const char *architecture, GError **error);
/* A model at the path that pretrained_find gave. Fails if the file is not what was published. */
ModelFile *model_file_open_pretrained(const char *path, const Pretrained *model, GError **error);
void model_file_free(ModelFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelFile, model_file_free)
