/* examples/oracle-fixture, written by hand like billing.c. */
#include "target/service.h"

#include <string.h>

#define BOOKING(name) "oracle.booking." name
#define HOUSEKEEPING(name) "oracle.housekeeping." name

enum {
    LONGEST_STAY = 28,
    USUAL_CHECKOUT_HOUR = 11,
    RELEASE_ATTEMPTS = 3,
    STALE_READS = 2, /* how many reads of Arrivals still miss a write */
};

typedef enum BookingState { BOOKED, STAYING, DEPARTED, CANCELLED } BookingState;

static const char *const state_names[] = {"Booked", "Staying", "Departed", "Cancelled"};

typedef struct Booking {
    const char *id;
    const char *room;
    const char *guest;
    int64_t nights;
    int64_t checkout_hour;
    BookingState state;
} Booking;

typedef LIST(Booking) Bookings;

typedef struct GuestHouse {
    Bookings bookings;
    Values arrivals; /* a projection, rebuilt once `stale_reads` has run out */
    unsigned stale_reads;
} GuestHouse;

/* Refuses the request if it names no booking. */
static Booking *addressed_booking(Request *request)
{
    GuestHouse *house = service_state(request->service);
    const char *id = request_text(request, "booking_id");
    EACH (booking, house->bookings)
        if (string_equal(booking->id, id))
            return booking;
    request_refuse(request, "not-found", BOOKING("NoSuchBooking"), NULL);
    return NULL;
}

static void commit(Request *request, const Booking *booking, const char *outcome, const char *event)
{
    GuestHouse *house = service_state(request->service);
    house->stale_reads = STALE_READS;
    request_emit(request, event,
                 RECORD(request->arena, {"booking_id", .text = booking->id},
                        {"room", .text = booking->room}, {"guest", .text = booking->guest}));
    request_accept(request, outcome);
}

static void book_room(Request *request)
{
    int64_t nights = request_integer(request, "nights");
    if (nights < 1 || nights > LONGEST_STAY) {
        request_refuse(request, "stay-not-offered", BOOKING("StayNotOffered"), NULL);
        return;
    }
    Booking booking = {
        .id = service_new_uuid(request->service),
        .room = request_text(request, "room"),
        .guest = request_text(request, "guest"),
        .nights = nights,
        .checkout_hour = USUAL_CHECKOUT_HOUR,
        .state = BOOKED,
    };
    GuestHouse *house = service_state(request->service);
    PUSH(request->arena, house->bookings, booking);
    commit(request, &booking, "booked", BOOKING("RoomBooked"));
}

static void move_checkout(Request *request)
{
    Booking *booking = addressed_booking(request);
    if (!booking)
        return;
    booking->checkout_hour = request_integer(request, "checkout_hour");
    commit(request, booking, "moved", BOOKING("CheckoutMoved"));
}

static void advance(Request *request, BookingState from, BookingState to, const char *outcome,
                    const char *event)
{
    Booking *booking = addressed_booking(request);
    if (!booking)
        return;
    if (booking->state != from) {
        request_refuse(request, "wrong-state", BOOKING("WrongState"), NULL);
        return;
    }
    booking->state = to;
    commit(request, booking, outcome, event);
}

static void check_in(Request *request)
{
    advance(request, BOOKED, STAYING, "checked-in", BOOKING("GuestCheckedIn"));
}

static void check_out(Request *request)
{
    advance(request, STAYING, DEPARTED, "checked-out", BOOKING("GuestCheckedOut"));
}

static void cancel_booking(Request *request)
{
    advance(request, BOOKED, CANCELLED, "cancelled", BOOKING("BookingCancelled"));
}

static const Value *task_record(Arena *arena, const Value *stay, const char *task)
{
    const char *room = arena_string(arena, value_get(stay, "room")->text);
    const char *guest = arena_string(arena, value_get(stay, "guest")->text);
    return RECORD(arena, {"room", .text = room}, {"guest", .text = guest}, {"task", .text = task});
}

static void request_task(Request *request)
{
    if (request_provider_fails(request)) {
        request_refuse(request, "nobody-free", HOUSEKEEPING("NobodyFree"), NULL);
        return;
    }
    request_emit(request, HOUSEKEEPING("TaskScheduled"),
                 task_record(request->arena, request->input, request_text(request, "task")));
    request_accept(request, "scheduled");
}

static bool ask_housekeeping(Service *service, const char *binding, const Value *task)
{
    return service_invoke(service, binding, HOUSEKEEPING("RequestTask"), task);
}

static void prepare_the_room(Service *service, const Value *task)
{
    bool scheduled = false;
    while (!scheduled)
        scheduled = ask_housekeeping(service, "prepare-the-room", task);
}

static void bring_a_welcome_drink(Service *service, const Value *task)
{
    ask_housekeeping(service, "bring-a-welcome-drink", task);
}

static void clean_the_room(Service *service, const Value *task)
{
    if (!ask_housekeeping(service, "clean-the-room", task))
        service_publish(service, HOUSEKEEPING("TaskEscalated"), task);
}

static void release_the_room(Service *service, const Value *task)
{
    for (int attempt = 0; attempt < RELEASE_ATTEMPTS; attempt++)
        if (ask_housekeeping(service, "release-the-room", task))
            return;
}

static void react(Service *service, Occurrence occurrence)
{
    Arena *arena = service_arena(service);
    if (string_equal(occurrence.event, BOOKING("RoomBooked")))
        prepare_the_room(service, task_record(arena, occurrence.payload, "Prepare"));
    else if (string_equal(occurrence.event, BOOKING("GuestCheckedIn")))
        bring_a_welcome_drink(service, task_record(arena, occurrence.payload, "Welcome"));
    else if (string_equal(occurrence.event, BOOKING("GuestCheckedOut")))
        clean_the_room(service, task_record(arena, occurrence.payload, "Clean"));
    else if (string_equal(occurrence.event, BOOKING("BookingCancelled")))
        release_the_room(service, task_record(arena, occurrence.payload, "Release"));
}

static Values all_bookings(Arena *arena, Bookings bookings)
{
    Values rows = {0};
    EACH (booking, bookings)
        PUSH(arena, rows,
             RECORD(arena, {"booking_id", .text = booking->id}, {"room", .text = booking->room},
                    {"guest", .text = booking->guest}, {"nights", .integer = booking->nights},
                    {"state", .text = state_names[booking->state]}));
    return rows;
}

static int longest_stay_then_room(const void *left, const void *right, void *context)
{
    (void)context;
    const Booking *first = left;
    const Booking *second = right;
    if (first->nights != second->nights)
        return first->nights > second->nights ? -1 : 1;
    return strcmp(first->room, second->room);
}

static Values project_arrivals(Arena *arena, Bookings bookings)
{
    Bookings expected = {0};
    EACH (booking, bookings)
        if (booking->state == BOOKED)
            PUSH(arena, expected, *booking);
    SORT(expected, longest_stay_then_room, NULL);

    Values rows = {0};
    EACH (arrival, expected)
        PUSH(arena, rows,
             RECORD(arena, {"booking_id", .text = arrival->id}, {"room", .text = arrival->room},
                    {"nights", .integer = arrival->nights}));
    return rows;
}

/* A read that carries a token waits for the projection; any other takes it as it is. */
static Values read_arrivals(Arena *arena, GuestHouse *house, bool waits)
{
    if (waits)
        house->stale_reads = 0;
    if (house->stale_reads)
        house->stale_reads--;
    else
        house->arrivals = project_arrivals(arena, house->bookings);
    return house->arrivals;
}

static bool read_view(Service *service, const ViewCall *call, Values *rows)
{
    GuestHouse *house = service_state(service);
    if (string_equal(call->view, BOOKING("Bookings")))
        *rows = all_bookings(service_arena(service), house->bookings);
    else if (string_equal(call->view, BOOKING("Arrivals")))
        *rows = read_arrivals(service_arena(service), house, call->token != NULL);
    else
        return false;
    return true;
}

Target *oracle_fixture_open(Arena *arena)
{
    static const Route routes[] = {
        {BOOKING("BookRoom"), book_room, .texts = {"room", "guest"}, .integers = {"nights"}},
        {BOOKING("CheckIn"), check_in, .texts = {"booking_id"}},
        {BOOKING("MoveCheckout"), move_checkout, .texts = {"booking_id"},
         .integers = {"checkout_hour"}},
        {BOOKING("CheckOut"), check_out, .texts = {"booking_id"}},
        {BOOKING("CancelBooking"), cancel_booking, .texts = {"booking_id"}},
        {HOUSEKEEPING("RequestTask"), request_task, .texts = {"room", "guest", "task"},
         .external_outcome = "nobody-free"},
    };
    static const ServiceDefinition definition = {
        .name = "oracle-fixture",
        .routes = routes,
        .route_count = COUNT_OF(routes),
        .state_size = sizeof(GuestHouse),
        .settles_after = STALE_READS + 1,
        .react = react,
        .read_view = read_view,
    };
    return service_open(arena, &definition);
}
