ar_add_test_program(cache cache.c)
foreach(backend cpu opencl cuda)
    ar_add_test(cache.${backend} cache AR_BACKEND=${backend} AR_CC= AR_CC_EAGER=1)
endforeach()
