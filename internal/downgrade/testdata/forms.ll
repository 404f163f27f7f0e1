; What llir reads wrongly or not at all, and needs no running.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@far = addrspace(1) global i8 0
@near = alias i32, addrspacecast (ptr addrspace(1) @far to ptr)
@chosen = ifunc void (), ptr @resolver
@local = thread_local(initialexec) global i32 0

define ptr @resolver() memory(none) {
  ret ptr @start
}

define void @start() #0 {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %promise = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  call void @start(i32 1)
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr @near) ]
  ret void
}

define range(i32 0, 9) i32 @slots(i32 %n) #1 {
  %a = alloca i32, addrspace(5)
  store i32 %n, ptr addrspace(5) %a
  %b = alloca i64, addrspace(5)
  %c = alloca i8, i32 %n, addrspace(5)
  store ptr addrspace(5) %c, ptr addrspace(5) %b
  %frozen = freeze i32 %n, !annotation !0
  ret i32 %frozen
}

define <vscale x 2 x ptr> @scalable(<vscale x 2 x ptr> %p, <vscale x 2 x i64> %i) {
  %q = getelementptr i32, <vscale x 2 x ptr> %p, <vscale x 2 x i64> %i
  %less = icmp ult <vscale x 2 x ptr> %p, %q
  %r = select <vscale x 2 x i1> %less, <vscale x 2 x ptr> %p, <vscale x 2 x ptr> %q
  ret <vscale x 2 x ptr> %r
}

define align 8 ptr @lanes(ptr %p, i1 %c) {
  %all = getelementptr { i8, i32 }, ptr %p, <2 x i64> zeroinitializer, i32 1
  %some = getelementptr i32, <2 x ptr> %all, <2 x i64> <i64 1, i64 poison>
  %first = extractelement <2 x ptr> %some, i32 0
  br i1 %c, label %out, label %out, !prof !1
out:
  ret ptr %first
dead:
  %none = phi ptr
  ret ptr %none
}

attributes #0 = { uwtable(sync) memory(argmem: read) "frame-pointer"="reserved" }
attributes #1 = { nocreateundeforpoison }

!llvm.module.flags = !{!2}
!0 = !{!"note"}
!1 = !{!"branch_weights", !"expected", i32 1, i32 2}
!2 = !{i32 8, !"PIC Level", i32 2}
