#include "model/samples.h"

#include "model/conform.h"

const Value *samples_get(Samples *samples, const Type *type, const char *label, uint32_t n)
{
    Hash key = {0};
    hash_pair(&key, (uintptr_t)type, (uintptr_t)label);
    hash_word(&key, n);
    const Value *sample = map_get_hash(&samples->made, key);
    if (!sample && (sample = value_sample(&samples->arena, type, label, n)))
        map_put_hash(&samples->arena, &samples->made, key, sample);
    return sample;
}

const Value **samples_of_record(Samples *samples, Fields fields, uint32_t n)
{
    Hash key = {0};
    hash_pair(&key, (uintptr_t)fields.items, fields.count);
    hash_word(&key, n);
    const Value **places = (const Value **)map_get_hash(&samples->made, key);
    if (!places) {
        places = NEW_ARRAY(&samples->arena, const Value *, fields.count);
        map_put_hash(&samples->arena, &samples->made, key, (const void *)places);
    }
    return places;
}
