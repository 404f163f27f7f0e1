; PASSES: simplifycfg
; Paths that are undefined behaviour go, and so do cleanups that do nothing.

define i32 @after_noreturn(i1 %c) {
entry:
  br i1 %c, label %fail, label %join
fail:
  call void @abort()
  br label %join
join:
  %r = phi i32 [ 1, %fail ], [ 2, %entry ]
  ret i32 %r
}

define i32 @null_edge(i1 %c, ptr %p) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @effect()
  br label %join
join:
  %q = phi ptr [ %p, %some ], [ null, %entry ]
  %v = load i32, ptr %q
  ret i32 %v
}

; The call may exit before the load.
define i32 @null_edge_behind_call(i1 %c, ptr %p) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @effect()
  br label %join
join:
  %q = phi ptr [ %p, %some ], [ null, %entry ]
  call void @effect()
  %v = load i32, ptr %q
  ret i32 %v
}

define void @null_is_valid() null_pointer_is_valid {
  store i32 0, ptr null
  ret void
}

define void @idle_cleanups() personality ptr @personality {
entry:
  invoke void @quiet() to label %second unwind label %busy
second:
  invoke void @effect() to label %third unwind label %idle
third:
  invoke void @effect() to label %done unwind label %busy
done:
  ret void
idle:
  %a = landingpad { ptr, i32 } cleanup
  %a0 = extractvalue { ptr, i32 } %a, 0
  %a1 = extractvalue { ptr, i32 } %a, 1
  br label %leave
busy:
  %b = landingpad { ptr, i32 } cleanup
  %b0 = extractvalue { ptr, i32 } %b, 0
  %b1 = extractvalue { ptr, i32 } %b, 1
  call void @quiet()
  br label %leave
leave:
  %exception = phi ptr [ %a0, %idle ], [ %b0, %busy ]
  %selector = phi i32 [ %a1, %idle ], [ %b1, %busy ]
  %half = insertvalue { ptr, i32 } poison, ptr %exception, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %selector, 1
  resume { ptr, i32 } %whole
}

define void @resumes_another({ ptr, i32 } %earlier) personality ptr @personality {
entry:
  invoke void @effect() to label %done unwind label %pad
done:
  ret void
pad:
  %a = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %earlier
}

define i32 @musttail_keeps_its_ret(i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %zero, label %on
zero:
  ret i32 1
on:
  %r = musttail call i32 @next(i32 %x)
  ret i32 %r
}

declare void @abort() noreturn
declare void @effect()
declare void @quiet() nounwind
declare i32 @next(i32)
declare i32 @personality(...)
