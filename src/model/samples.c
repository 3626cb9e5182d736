#include "model/samples.h"

#include "model/conform.h"

const Value *samples_get(Samples *samples, const Type *type, const char *label, uint32_t n)
{
    Hash key = {(uintptr_t)type, (uintptr_t)label};
    hash_word(&key, 0);
    hash_word(&key, n);
    const Value *sample = map_get_hash(&samples->made, key);
    if (!sample && (sample = value_sample(&samples->arena, type, label, n)))
        map_put_hash(&samples->arena, &samples->made, key, sample);
    return sample;
}
