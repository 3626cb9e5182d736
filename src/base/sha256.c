#include "base/sha256.h"

#include "base/text.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <pthread.h>

static const char DIGITS[] = "0123456789abcdef";
static const char LABEL[] = "sha256:";
enum { DIGIT_COUNT = 64 };

static pthread_once_t fetch_once = PTHREAD_ONCE_INIT;
static EVP_MD *algorithm;

/* Without the system's configuration, which is slow to load and may offer no SHA-256. */
static void fetch_algorithm(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT |
                            OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS |
                            OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS,
                        NULL);
    algorithm = allocated(EVP_MD_fetch(NULL, "SHA256", NULL));
}

static void require(int outcome)
{
    if (!outcome)
        out_of_memory();
}

static Sha256 spelled(const unsigned char *digest)
{
    Sha256 result = {0};
    for (size_t i = 0; i < DIGIT_COUNT; i++)
        result.hex[i] = DIGITS[i % 2 ? digest[i / 2] & 0xf : digest[i / 2] >> 4];
    return result;
}

static const char *labelled(Arena *arena, Sha256 digest)
{
    return arena_format(arena, "%s%s", LABEL, digest.hex);
}

Sha256 sha256_of(const void *bytes, size_t length)
{
    pthread_once(&fetch_once, fetch_algorithm);
    unsigned char digest[EVP_MAX_MD_SIZE];
    require(EVP_Digest(bytes, length, digest, NULL, algorithm, NULL));
    return spelled(digest);
}

const char *sha256_label(Arena *arena, const void *bytes, size_t length)
{
    return labelled(arena, sha256_of(bytes, length));
}

typedef struct Digesting {
    EVP_MD_CTX *state;
    Sink next;
} Digesting;

static void digest_piece(void *context, const char *bytes, size_t length)
{
    const Digesting *digesting = context;
    require(EVP_DigestUpdate(digesting->state, bytes, length));
    if (digesting->next.take)
        digesting->next.take(digesting->next.context, bytes, length);
}

const char *sha256_label_stream(Arena *arena, Stream stream, Sink sink)
{
    pthread_once(&fetch_once, fetch_algorithm);
    Digesting digesting = {allocated(EVP_MD_CTX_new()), sink};
    require(EVP_DigestInit_ex(digesting.state, algorithm, NULL));
    stream.pour(stream.context, (Sink){digest_piece, &digesting});
    unsigned char digest[EVP_MAX_MD_SIZE];
    require(EVP_DigestFinal_ex(digesting.state, digest, NULL));
    EVP_MD_CTX_free(digesting.state);
    return labelled(arena, spelled(digest));
}

bool sha256_is_label(const char *text)
{
    return text && string_starts_with(text, LABEL) && sha256_is_hex(text + strlen(LABEL));
}

bool sha256_is_hex(const char *text)
{
    return text && strspn(text, DIGITS) == DIGIT_COUNT && !text[DIGIT_COUNT];
}

static bool matches_with_ending(FileBytes file, const char *ending, const char *label)
{
    Arena arena = {0};
    Text text = {.arena = &arena};
    for (const char *byte = file.bytes; byte < file.bytes + file.length; byte++) {
        if (*byte == '\n')
            text_add(&text, ending);
        else if (*byte != '\r' || byte[1] != '\n')
            text_add_char(&text, *byte);
    }
    bool matches = string_equal(sha256_label(&arena, text.bytes, text.length), label);
    arena_free(&arena);
    return matches;
}

const char *sha256_line_endings_remark(FileBytes file, const char *label)
{
    bool differs_only_so = file.length && (matches_with_ending(file, "\n", label) ||
                                           matches_with_ending(file, "\r\n", label));
    return differs_only_so ? " (only the line endings differ, which `-text` in .gitattributes "
                             "keeps git from converting)"
                           : "";
}
